package dev.stele.server.raft;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.apache.ratis.server.raftlog.RaftLog;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The index of the last entry applied, kept outside the log. A log that has lost its end looks
 * whole: its node would sweep away the files of the lost commits, or vote for a leader that lacks
 * them. The mark is written after the log is synced, and is not synced itself: a power cut can
 * leave it behind the log, but never ahead.
 *
 * <pre>
 * version:i32  index:i64    (big-endian)
 * </pre>
 */
final class CommitMark {
  private static final Logger LOG = LoggerFactory.getLogger(CommitMark.class);
  private static final int VERSION = 1;
  private static final int BYTES = Integer.BYTES + Long.BYTES;

  private final Path path;
  private @Nullable RandomAccessFile file;
  private long marked = RaftLog.INVALID_LOG_INDEX;

  CommitMark(Path dataFolder) {
    path = dataFolder.resolve("last-commit");
  }

  /** Fails with CORRUPT_DATA if a later entry than this one was ever applied. */
  synchronized void open(long lastIndex) throws IOException {
    file = new RandomAccessFile(path.toFile(), "rw");
    if (file.length() == BYTES && file.readInt() == VERSION) {
      marked = file.readLong();
    }
    if (marked > lastIndex) {
      throw new SteleException(
          ErrorCode.CORRUPT_DATA,
          ("it ends at entry %d, but entry %d was committed, so the end of its log is missing. No"
                  + " data file was changed. In a cluster, replace this node with a new one. On a"
                  + " single node, restore the data folder from a backup, or remove %s to give up"
                  + " the missing commits and their rows for good.")
              .formatted(lastIndex, marked, path));
    }
  }

  /** A failure only leaves the mark behind. */
  synchronized void advance(long index) {
    try {
      if (file != null && index > marked) {
        marked = index;
        file.seek(0);
        file.write(ByteBuffer.allocate(BYTES).putInt(VERSION).putLong(index).array());
      }
    } catch (IOException e) {
      LOG.warn("Cannot write {}: {}", path, e.toString());
    }
  }

  synchronized void close() throws IOException {
    if (file != null) {
      file.close();
      file = null;
    }
  }
}
