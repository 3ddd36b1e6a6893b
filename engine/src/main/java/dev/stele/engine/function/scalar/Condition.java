package dev.stele.engine.function.scalar;

import dev.stele.engine.vector.Vector;

/** The kernel of a predicate, which a filter can use without making a vector of its results. */
public interface Condition extends Kernel {
  /**
   * Writes to {@code out}, ascending, the rows for which the predicate holds, and returns their
   * count. Rows that {@link Arguments#nulls} marks may or may not be among them.
   */
  int select(Arguments in, int[] out);

  @Override
  default Vector apply(Arguments in) {
    int[] rows = in.scratch().ints();
    return Selections.toBooleans(rows, select(in, rows), in.size(), in.nulls(), in.scratch());
  }

  /** A test of the first argument against constants that were known when it was bound. */
  interface Unary extends Condition {
    @Override
    default boolean readsOnlyFirstArgument() {
      return true;
    }
  }
}
