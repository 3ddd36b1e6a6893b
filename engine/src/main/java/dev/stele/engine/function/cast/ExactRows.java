package dev.stele.engine.function.cast;

import dev.stele.api.error.SteleException;
import dev.stele.api.type.DataType;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The general path of every computation whose result is held as an integer: row by row, in 128
 * bits, skipping NULLs and checking each result. Callers try their plain 64-bit loops first.
 */
public final class ExactRows {
  private ExactRows() {}

  /** Computes one row. */
  @FunctionalInterface
  public interface Step {
    /** Leaves the row's value in {@code result}, or returns false if it overflows 128 bits. */
    boolean compute(int row, Int128 result);
  }

  /**
   * Runs the step for every row that is not NULL.
   *
   * @param overflow makes the error for a row whose result the type cannot hold
   */
  public static Vector compute(
      int size,
      boolean @Nullable [] nulls,
      DataType type,
      Scratch scratch,
      Step step,
      IntFunction<? extends SteleException> overflow) {
    ValueRange range = ValueRange.of(type);
    long[] high = scratch.longs();
    long[] low = scratch.longs();
    Int128 result = new Int128();
    for (int row = 0; row < size; row++) {
      if (nulls != null && nulls[row]) {
        result.set(0);
      } else if (!step.compute(row, result) || !range.contains(result)) {
        throw overflow.apply(row);
      }
      high[row] = result.high();
      low[row] = result.low();
    }
    return new Int128Vector(size, high, low, nulls).narrow();
  }
}
