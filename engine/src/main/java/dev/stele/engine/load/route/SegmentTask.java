package dev.stele.engine.load.route;

import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.segment.UnsortedRows;

/**
 * A segment to write.
 *
 * @param workBytes the memory that sorting and encoding it takes
 */
record SegmentTask(UnsortedRows rows, long workBytes) {
  /** A segment is complete at about this many rows. */
  static final int FULL_ROWS = 1 << 20;

  /** Or at this much work, which keeps its longest text column well within one array. */
  static final long FULL_WORK_BYTES = 512 << 20;

  /** A segment that was written, and the memory that this took. */
  record Done(SegmentRef ref, long workBytes) {}
}
