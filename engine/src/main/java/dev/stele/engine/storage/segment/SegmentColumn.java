package dev.stele.engine.storage.segment;

import dev.stele.engine.source.SplitColumn;

/** One column of a segment, in the type that the table gives it now. */
public sealed interface SegmentColumn extends SplitColumn permits StoredColumn, AddedColumn {
  long nullCount();

  /** Reads the sketch from the file. */
  DistinctSketch readSketch();

  /** Lets the cache drop the pages. */
  void evict();
}
