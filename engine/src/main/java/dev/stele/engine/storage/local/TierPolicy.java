package dev.stele.engine.storage.local;

import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.StorageMedium;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.file.Tier;
import java.time.Clock;
import java.util.Optional;

/** Says in which of this node's folders a partition's rows belong. */
public record TierPolicy(SegmentFiles files, Clock clock) {
  /** A node with no cold folder keeps everything in its main one. */
  public Tier of(PartitionDescriptor partition) {
    Optional<StorageMedium> medium = partition.placement().mediumAt(clock.millis());
    return files.has(Tier.COLD) && medium.equals(Optional.of(StorageMedium.HDD))
        ? Tier.COLD
        : Tier.HOT;
  }
}
