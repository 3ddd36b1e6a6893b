package dev.stele.engine.metadata;

import dev.stele.api.table.Distribution;
import dev.stele.api.table.PartitionDescriptor;
import java.util.Comparator;
import java.util.List;

/** The rule of BUCKETS AUTO: a bucket for each gibibyte that a partition is expected to hold. */
public final class AutoBuckets {
  private static final long BUCKET_BYTES = 1L << 30;
  private static final int MAX_BUCKETS = 128;
  private static final int RECENT_PARTITIONS = 7;

  private AutoBuckets() {}

  public static int forSize(long bytes) {
    return Math.clamp(Math.ceilDiv(bytes, BUCKET_BYTES), 1, MAX_BUCKETS);
  }

  /**
   * The buckets of a table's next partition. With BUCKETS AUTO it is expected to be as large as the
   * largest of the newest that have data.
   */
  public static int next(TableState state) {
    Distribution distribution = state.descriptor().distribution();
    if (!distribution.automatic()) {
      return distribution.buckets();
    }
    return state.descriptor().partitions().stream()
        .sorted(Comparator.comparingLong(PartitionDescriptor::id).reversed())
        .map(partition -> TableSize.of(state, List.of(partition)).bytes())
        .filter(bytes -> bytes > 0)
        .limit(RECENT_PARTITIONS)
        .max(Comparator.naturalOrder())
        .map(AutoBuckets::forSize)
        .orElse(distribution.buckets());
  }
}
