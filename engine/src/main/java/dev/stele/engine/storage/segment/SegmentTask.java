package dev.stele.engine.storage.segment;

import dev.stele.api.table.TableDescriptor;

/**
 * A segment to write.
 *
 * @param workBytes the memory that sorting and encoding it takes
 */
public record SegmentTask(UnsortedRows rows, long workBytes) {
  /** A segment is complete at about this many rows. */
  public static final int FULL_ROWS = 1 << 20;

  /** Or at this much work, which keeps its longest text column well within one array. */
  public static final long FULL_WORK_BYTES = 512 << 20;

  /** For each row: the sort's arrays, and one column of each kind while it is encoded. */
  private static final int WORK_BYTES_PER_ROW = 64;

  private static final int WORK_BYTES_PER_KEY = 16;

  /** What some rows add to the work, given the bytes of text in their column that has most. */
  public static long work(TableDescriptor table, long rows, long textBytes) {
    return rows * (WORK_BYTES_PER_ROW + (long) table.keyCount() * WORK_BYTES_PER_KEY)
        + 2 * textBytes
        + SegmentWriter.indexBytes(table, rows, textBytes);
  }
}
