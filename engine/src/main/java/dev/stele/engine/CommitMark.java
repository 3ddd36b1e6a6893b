package dev.stele.engine;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The sequence of the last commit, kept outside the log. A log that has lost its end looks whole,
 * and would have the files of the lost commits swept away. The mark is written after the log is
 * synced, and is not synced itself: a power cut can leave it behind the log, but never ahead.
 *
 * <pre>
 * version:i32  sequence:i64    (big-endian)
 * </pre>
 */
final class CommitMark implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CommitMark.class);
  private static final int VERSION = 1;
  private static final int BYTES = Integer.BYTES + Long.BYTES;

  private final Path path;
  private final RandomAccessFile file;

  CommitMark(Path dataFolder) throws IOException {
    path = dataFolder.resolve("last-commit");
    file = new RandomAccessFile(path.toFile(), "rw");
  }

  /** Fails with CORRUPT_DATA if a later commit than this one was ever made. */
  void check(long recovered) throws IOException {
    long marked = file.length() == BYTES && file.readInt() == VERSION ? file.readLong() : 0;
    if (marked > recovered) {
      throw new SteleException(
          ErrorCode.CORRUPT_DATA,
          ("The metadata in %s ends at commit %d, but commit %d was made, so the end of its log is"
                  + " missing. No data file was changed. Restore the data folder from a backup, or"
                  + " remove %s to give up the missing commits and their rows for good.")
              .formatted(path.getParent(), recovered, marked, path));
    }
  }

  /** A failure only leaves the mark behind. */
  synchronized void advance(long sequence) {
    try {
      file.seek(0);
      file.write(ByteBuffer.allocate(BYTES).putInt(VERSION).putLong(sequence).array());
    } catch (IOException e) {
      LOG.warn("Cannot write {}: {}", path, e.toString());
    }
  }

  @Override
  public synchronized void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
