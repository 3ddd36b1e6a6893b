package dev.stele.engine.vector;

import dev.stele.api.expression.Literal;
import java.util.Arrays;

/** Vectors in which every row has the same value. */
public final class Constants {
  private static final int[] FIRST_ROW = new int[Batch.MAX_ROWS];
  private static final boolean[] ALL_NULL = new boolean[Batch.MAX_ROWS];

  static {
    Arrays.fill(ALL_NULL, true);
  }

  private Constants() {}

  /**
   * A vector of {@code size} copies of the value, on arrays of its own. Text is a dictionary of one
   * entry. {@link Vector#with} makes shorter views of it.
   */
  public static Vector repeat(Literal value, int size) {
    VectorBuilder builder = VectorBuilder.of(value.type());
    builder.append(value);
    Vector single = builder.build();
    if (single instanceof StringVector text) {
      return new DictionaryVector(
          size, FIRST_ROW, text.with(1, null), value.isNull() ? ALL_NULL : null);
    }
    Vector repeated = single.with(1, null).gather(FIRST_ROW, size, new Scratch());
    return value.isNull() ? repeated.with(size, ALL_NULL) : repeated;
  }
}
