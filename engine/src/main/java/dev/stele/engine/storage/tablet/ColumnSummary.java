package dev.stele.engine.storage.tablet;

import dev.stele.engine.source.ColumnStatistics;
import dev.stele.engine.source.ZoneMap;
import dev.stele.engine.storage.segment.DistinctSketch;
import dev.stele.engine.storage.segment.Segment;
import dev.stele.engine.storage.segment.SegmentColumn;

/** The statistics of one column over some segments, in a form that can be merged. Immutable. */
final class ColumnSummary {
  static final ColumnSummary EMPTY = new ColumnSummary(0, ZoneMap.EMPTY, 0, new DistinctSketch());

  private final int segments;
  private final ZoneMap range;
  private final long nullCount;
  private final DistinctSketch distinct;

  private ColumnSummary(int segments, ZoneMap range, long nullCount, DistinctSketch distinct) {
    this.segments = segments;
    this.range = range;
    this.nullCount = nullCount;
    this.distinct = distinct;
  }

  static ColumnSummary of(Segment segment, int columnId) {
    SegmentColumn column = segment.column(columnId);
    return new ColumnSummary(1, column.zoneMap(), column.nullCount(), column.readSketch());
  }

  int segments() {
    return segments;
  }

  ColumnSummary plus(ColumnSummary other) {
    if (other.segments == 0) {
      return this;
    }
    DistinctSketch both = new DistinctSketch();
    both.addAll(distinct);
    both.addAll(other.distinct);
    return new ColumnSummary(
        segments + other.segments, range.union(other.range), nullCount + other.nullCount, both);
  }

  ColumnStatistics statistics(long storedRows, long liveRows) {
    // Deleted rows are taken to be NULL as often as live ones.
    long nulls = Math.round((double) nullCount / (double) Math.max(1, storedRows) * liveRows);
    return new ColumnStatistics(range, nulls, Math.min(distinct.estimate(), liveRows - nulls));
  }
}
