package dev.stele.engine.replication;

import dev.stele.engine.metadata.HolderCommand;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.local.LocalCopies;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers a node's news of its copies, and puts it in the log in batches. Not thread-safe. */
final class Reporter {
  private static final int MOST_SEGMENTS = 2048;

  private final Metadata metadata;
  private final LocalCopies local;
  private final Promises promises;
  private final long self;

  /** They are pinned until a report has been applied, which makes every earlier one void. */
  private final Set<SegmentRef> gained = new LinkedHashSet<>();

  private final Set<SegmentRef> damaged = new LinkedHashSet<>();
  private long serial;

  Reporter(Metadata metadata, LocalCopies local, Promises promises, long self) {
    this.metadata = metadata;
    this.local = local;
    this.promises = promises;
    this.self = self;
  }

  /** Claims a segment if this node has a sound copy, and says if it has. */
  boolean claim(SegmentRef segment) {
    List<SegmentRef> one = List.of(segment);
    local.pin(one);
    boolean sound = local.isSound(segment);
    if (!sound || !gained.add(segment)) {
      local.unpin(one);
    }
    return sound;
  }

  void noteDamaged(SegmentRef segment) {
    damaged.add(segment);
  }

  /** Reports what there is to report. After a failure, all but the surplus is reported again. */
  void flush(List<HolderCommand.Surplus> surplus) {
    long fence = promises.dueFence();
    if (fence == 0 && gained.isEmpty() && damaged.isEmpty() && surplus.isEmpty()) {
      return;
    }
    List<SegmentRef> claims = gained.stream().limit(MOST_SEGMENTS).toList();
    List<SegmentRef> faults = damaged.stream().limit(MOST_SEGMENTS).toList();
    metadata.submit(
        new HolderCommand.ReportCopies(
            self,
            promises.epoch(),
            ++serial,
            fence,
            claims.stream().filter(local::isSound).toList(),
            faults.stream().filter(segment -> !local.isSound(segment)).toList(),
            surplus));
    promises.fenced(fence);
    claims.forEach(gained::remove);
    faults.forEach(damaged::remove);
    local.unpin(claims);
  }
}
