package dev.stele.engine.storage.file;

import dev.stele.engine.cluster.DiskSpace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** Two folders of segment files as one. A file's id says which of them holds it. */
public final class TieredSegmentFiles implements SegmentFiles {
  private final SegmentFiles hot;
  private final SegmentFiles cold;
  private final Path coldMark;

  /** The mark is a file that is created before any in the cold folder. */
  public TieredSegmentFiles(SegmentFiles hot, SegmentFiles cold, Path coldMark) {
    this.coldMark = coldMark;
    this.hot = hot;
    this.cold = cold;
  }

  @Override
  public boolean has(Tier tier) {
    return true;
  }

  @Override
  public DiskSpace space(Tier tier) {
    return (tier == Tier.COLD ? cold : hot).space(tier);
  }

  @Override
  public Output create(long fileId) throws IOException {
    if (Tier.of(fileId) == Tier.COLD) {
      Files.write(coldMark, new byte[0]);
    }
    Output output = folder(fileId).create(fileId);
    if (Tier.of(fileId) == Tier.COLD) {
      // Syncing here keeps the slow disk out of syncFolder, which every load waits for.
      try {
        cold.syncFolder();
      } catch (IOException e) {
        output.close();
        throw e;
      }
    }
    return output;
  }

  @Override
  public void read(long fileId, long offset, byte[] target) throws IOException {
    folder(fileId).read(fileId, offset, target);
  }

  @Override
  public long size(long fileId) throws IOException {
    return folder(fileId).size(fileId);
  }

  @Override
  public void syncFolder() throws IOException {
    hot.syncFolder();
  }

  @Override
  public Set<Long> list() throws IOException {
    Set<Long> ids = new HashSet<>();
    hot.list().stream().filter(id -> Tier.of(id) == Tier.HOT).forEach(ids::add);
    cold.list().stream().filter(id -> Tier.of(id) == Tier.COLD).forEach(ids::add);
    return ids;
  }

  @Override
  public void delete(long fileId) throws IOException {
    folder(fileId).delete(fileId);
  }

  @Override
  public String describe(long fileId) {
    return folder(fileId).describe(fileId);
  }

  @Override
  public void close() throws IOException {
    try (cold) {
      hot.close();
    }
  }

  private SegmentFiles folder(long fileId) {
    return Tier.of(fileId) == Tier.COLD ? cold : hot;
  }
}
