package dev.stele.api.table;

import java.util.List;

/**
 * How a partition's rows are spread over its tablets.
 *
 * @param columnIds the columns given to {@link BucketHash}; none for RANDOM
 * @param buckets the tablets in each new partition
 * @param automatic whether the sizes of earlier partitions, once there are any, overrule that
 */
public record Distribution(List<Integer> columnIds, int buckets, boolean automatic) {
  public Distribution {
    columnIds = List.copyOf(columnIds);
    if (buckets < 1) {
      throw new IllegalArgumentException("A partition needs at least one bucket");
    }
  }

  /** A fixed number of buckets. */
  public Distribution(List<Integer> columnIds, int buckets) {
    this(columnIds, buckets, false);
  }

  public boolean isRandom() {
    return columnIds.isEmpty();
  }
}
