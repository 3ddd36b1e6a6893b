package dev.stele.engine.source;

import dev.stele.engine.vector.Page;

/** The live rows of a block that also has deleted ones. Thread-safe. */
public interface LiveBlock {
  int liveRows();

  /** Writes the live rows to {@code out}, which has room for a batch, and returns their count. */
  int select(int[] out);

  /** Sets each of {@code out[0..count)} to 1 if {@code rows} names a live row there, else to 0. */
  void flag(int[] rows, int count, long[] out);

  /** Counts a scan of the block, and says whether it does best to read {@link #page}s. */
  boolean isWorthPacking();

  /** A column's page without the deleted rows, which is slow to make and then cached. */
  Page page(int columnId);
}
