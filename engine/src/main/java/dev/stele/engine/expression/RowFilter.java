package dev.stele.engine.expression;

import dev.stele.engine.vector.Batch;

/** A compiled predicate. */
@FunctionalInterface
public interface RowFilter {
  /**
   * Writes to {@code out}, ascending, the rows for which the predicate is TRUE, and returns their
   * count. The array must have room for every row of the batch.
   */
  int select(Batch batch, int[] out);
}
