package dev.stele.engine.metadata;

import dev.stele.api.table.PartitionDescriptor;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Numbers the stored rows of one version of a table from 0, tablet after tablet and segment after
 * segment. The numbers mean nothing in any other version. Immutable.
 */
public final class RowIds {
  private final Map<Long, Long> firstOfTablet = new HashMap<>();
  private final NavigableMap<Long, Range> byFirst = new TreeMap<>();
  private final long count;

  /** The ids of one segment's rows. */
  public record Range(SegmentRef segment, long first) {
    public boolean contains(long rowId) {
      return rowId >= first && rowId - first < segment.rowCount();
    }
  }

  public RowIds(TableState table) {
    long next = 0;
    for (PartitionDescriptor partition : table.descriptor().partitions()) {
      for (Long tabletId : partition.tabletIds()) {
        firstOfTablet.put(tabletId, next);
        for (SegmentRef segment : table.segments(tabletId)) {
          byFirst.put(next, new Range(segment, next));
          next += segment.rowCount();
        }
      }
    }
    this.count = next;
  }

  public long count() {
    return count;
  }

  public long first(long tabletId) {
    return firstOfTablet.getOrDefault(tabletId, count);
  }

  /** The range that holds an id. */
  public Range rangeOf(long rowId) {
    return Objects.requireNonNull(byFirst.floorEntry(Objects.checkIndex(rowId, count))).getValue();
  }
}
