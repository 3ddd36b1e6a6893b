package dev.stele.server.fault;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A data folder at one instant. A killed node restarts from one, so it recovers a log that was
 * never closed, and need not wait for its old threads.
 *
 * @param files by relative path
 */
record FolderImage(Map<Path, ByteBuffer> files) {
  /** The folder may still be changing, so it is read until it is the same twice. */
  static FolderImage of(Path folder) throws IOException {
    FolderImage earlier = null;
    while (true) {
      try {
        FolderImage latest = read(folder);
        if (latest.equals(earlier)) {
          return latest;
        }
        earlier = latest;
      } catch (NoSuchFileException | UncheckedIOException _) {
        earlier = null;
      }
    }
  }

  static void delete(Path folder) {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void writeTo(Path folder) throws IOException {
    for (Map.Entry<Path, ByteBuffer> file : files.entrySet()) {
      Path path = folder.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.write(path, file.getValue().array());
    }
  }

  private static FolderImage read(Path folder) throws IOException {
    Map<Path, ByteBuffer> files = new HashMap<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.filter(Files::isRegularFile).toList()) {
        files.put(folder.relativize(path), ByteBuffer.wrap(Files.readAllBytes(path)));
      }
    }
    return new FolderImage(files);
  }
}
