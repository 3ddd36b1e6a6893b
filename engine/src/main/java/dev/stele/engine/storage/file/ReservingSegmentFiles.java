package dev.stele.engine.storage.file;

import dev.stele.engine.cluster.DiskSpace;
import java.io.IOException;
import java.util.Set;

/**
 * Segment files that leave the end of each disk free. The metadata's log then still has room for
 * the DROP that makes more.
 */
public final class ReservingSegmentFiles implements SegmentFiles {
  private static final long MAX_RESERVE_BYTES = 1L << 30;
  private static final int RESERVE_DIVISOR = 20;
  private static final long BYTES_BETWEEN_CHECKS = 8 << 20;

  private final SegmentFiles files;

  public ReservingSegmentFiles(SegmentFiles files) {
    this.files = files;
  }

  /** Whether a disk has too little room for new files. */
  public static boolean isLow(DiskSpace disk) {
    return disk.freeBytes() < reserve(disk);
  }

  @Override
  public Output create(long fileId) throws IOException {
    requireRoom(fileId);
    Output output = files.create(fileId);
    return new Output() {
      private long unchecked;

      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        unchecked += length;
        if (unchecked > BYTES_BETWEEN_CHECKS) {
          unchecked = 0;
          requireRoom(fileId);
        }
        output.write(bytes, start, length);
      }

      @Override
      public void sync() throws IOException {
        output.sync();
      }

      @Override
      public void close() throws IOException {
        output.close();
      }
    };
  }

  @Override
  public boolean has(Tier tier) {
    return files.has(tier);
  }

  @Override
  public DiskSpace space(Tier tier) {
    return files.space(tier);
  }

  @Override
  public void read(long fileId, long offset, byte[] target) throws IOException {
    files.read(fileId, offset, target);
  }

  @Override
  public long size(long fileId) throws IOException {
    return files.size(fileId);
  }

  @Override
  public void syncFolder() throws IOException {
    files.syncFolder();
  }

  @Override
  public Set<Long> list() throws IOException {
    return files.list();
  }

  @Override
  public void delete(long fileId) throws IOException {
    files.delete(fileId);
  }

  @Override
  public String describe(long fileId) {
    return files.describe(fileId);
  }

  @Override
  public void close() throws IOException {
    files.close();
  }

  private void requireRoom(long fileId) throws IOException {
    DiskSpace disk = files.space(Tier.of(fileId));
    if (isLow(disk)) {
      throw new LowDiskException(
          ("The disk for %s is low on space: %d MB are free, and %d MB must stay free. Drop data"
                  + " with FORCE, or add disk space or a backend.")
              .formatted(describe(fileId), disk.freeBytes() >> 20, reserve(disk) >> 20));
    }
  }

  private static long reserve(DiskSpace disk) {
    return Math.min(MAX_RESERVE_BYTES, disk.totalBytes() / RESERVE_DIVISOR);
  }
}
