package dev.stele.engine;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A data folder that is locked against every other engine until it is closed. */
public final class DataFolder implements AutoCloseable {
  /**
   * The folders that this process holds. A file lock cannot tell, and closing a second channel to
   * the file would release it.
   */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel lock;

  private DataFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Creates the folder if need be, and fails with UNAVAILABLE if another engine holds it. */
  public static DataFolder lock(Path folder) {
    try {
      Path path = Files.createDirectories(folder).toRealPath();
      if (!HELD.add(path)) {
        throw inUse(folder);
      }
      try {
        return new DataFolder(path, lockFile(path));
      } catch (IOException | RuntimeException e) {
        HELD.remove(path);
        throw e;
      }
    } catch (IOException e) {
      throw new SteleException(
          ErrorCode.IO_ERROR, "Cannot use " + folder + " as a data folder: " + e, e);
    }
  }

  Path path() {
    return path;
  }

  @Override
  public void close() {
    try {
      if (lock.isOpen()) {
        lock.close();
        HELD.remove(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static FileChannel lockFile(Path folder) throws IOException {
    FileChannel channel = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      throw inUse(folder);
    }
    return channel;
  }

  private static SteleException inUse(Path folder) {
    return new SteleException(
        ErrorCode.UNAVAILABLE,
        "The data folder %s is in use by another Stele. Connect to that one, or stop it first."
            .formatted(folder));
  }
}
