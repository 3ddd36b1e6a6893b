package dev.stele.engine.storage.file;

import dev.stele.engine.cluster.DiskSpace;
import java.io.Closeable;
import java.io.IOException;
import java.util.Set;

/**
 * A folder of write-once files, known by number. Thread-safe. A file survives a crash only once
 * both it and the folder have been synced.
 */
public interface SegmentFiles extends Closeable {
  /** A new file, written from start to end by one thread at a time. */
  interface Output extends Closeable {
    void write(byte[] bytes, int start, int length) throws IOException;

    /** Makes the bytes written so far durable. */
    void sync() throws IOException;
  }

  /** Whether files of this tier can be stored. */
  default boolean has(Tier tier) {
    return tier == Tier.HOT;
  }

  /** The room on the disk of a tier that can be stored. */
  default DiskSpace space(Tier tier) {
    return DiskSpace.UNKNOWN;
  }

  /** Fails if the file exists. */
  Output create(long fileId) throws IOException;

  /** Fills the array from this offset; fails with an EOFException if the file is too short. */
  void read(long fileId, long offset, byte[] target) throws IOException;

  long size(long fileId) throws IOException;

  /** Makes the existence of the files created so far durable. */
  void syncFolder() throws IOException;

  Set<Long> list() throws IOException;

  /** Does nothing if there is no such file. */
  void delete(long fileId) throws IOException;

  /** The file's name in messages. */
  String describe(long fileId);
}
