package dev.stele.engine.replication;

import dev.stele.engine.cluster.DiskSpace;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.file.Tier;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** A node's files, whose syncs a test can fail and whose disk it can fill. */
final class TestDisk implements SegmentFiles {
  final AtomicInteger created = new AtomicInteger();
  volatile boolean failsSyncs;
  volatile boolean failsSizes;
  volatile boolean full;
  volatile Runnable beforeDelete = () -> {};
  private volatile SegmentFiles files;

  TestDisk over(SegmentFiles opened) {
    files = opened;
    return this;
  }

  @Override
  public DiskSpace space(Tier tier) {
    return new DiskSpace(100L << 30, full ? 1 << 20 : 50L << 30);
  }

  @Override
  public boolean has(Tier tier) {
    return files.has(tier);
  }

  @Override
  public Output create(long fileId) throws IOException {
    created.incrementAndGet();
    Output output = files.create(fileId);
    return new Output() {
      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        output.write(bytes, start, length);
      }

      @Override
      public void sync() throws IOException {
        if (failsSyncs) {
          throw new IOException("Input/output error");
        }
        output.sync();
      }

      @Override
      public void close() throws IOException {
        output.close();
      }
    };
  }

  @Override
  public void read(long fileId, long offset, byte[] target) throws IOException {
    files.read(fileId, offset, target);
  }

  @Override
  public long size(long fileId) throws IOException {
    if (failsSizes) {
      throw new IOException("Input/output error");
    }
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
    beforeDelete.run();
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
}
