package dev.stele.engine.vector;

/** A column whose values can be fetched when, and for the rows that, they are needed. */
public interface VectorSource {
  /** Every row. The result may live in {@code scratch}. */
  Vector read(Scratch scratch);

  /**
   * The rows at {@code rows[0..count)}, which may repeat and come in any order. The result lives in
   * {@code scratch}, so {@code count} is at most {@link Batch#MAX_ROWS}.
   */
  Vector gather(int[] rows, int count, Scratch scratch);
}
