package dev.stele.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Stream;

/** Operations on a folder with all that is in it. */
public final class Folders {
  private Folders() {}

  /** A new, empty folder, which the caller deletes. */
  public static Path temporary() {
    try {
      return Files.createTempDirectory("stele-server");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes the folder, if it exists. */
  public static void delete(Path folder) {
    if (!Files.exists(folder)) {
      return;
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The total size of the files. One that a running server removes meanwhile counts as empty. */
  public static long bytes(Path folder) {
    File[] children = folder.toFile().listFiles();
    return children == null
        ? folder.toFile().length()
        : Arrays.stream(children).mapToLong(child -> bytes(child.toPath())).sum();
  }
}
