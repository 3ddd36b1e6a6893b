package dev.stele.api.table;

import java.util.List;

/**
 * How a partition's rows are spread over its tablets.
 *
 * @param columnIds the columns given to {@link BucketHash}; none for RANDOM
 * @param buckets the tablets in each new partition
 */
public record Distribution(List<Integer> columnIds, int buckets) {
  public Distribution {
    columnIds = List.copyOf(columnIds);
    if (buckets < 1) {
      throw new IllegalArgumentException("A partition needs at least one bucket");
    }
  }

  public boolean isRandom() {
    return columnIds.isEmpty();
  }
}
