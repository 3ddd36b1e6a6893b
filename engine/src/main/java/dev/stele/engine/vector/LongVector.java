package dev.stele.engine.vector;

import org.jspecify.annotations.Nullable;

/**
 * Values held as 64-bit integers. Every element, also in a NULL row, lies within {@code [min,
 * max]}. The bounds need not be tight; kernels use them to prove that nothing overflows and to
 * replace hashing with array lookups.
 */
public final class LongVector extends Vector {
  private final long[] values;
  private final long min;
  private final long max;

  public LongVector(int size, long[] values, boolean @Nullable [] nulls, long min, long max) {
    super(size, nulls);
    this.values = values;
    this.min = min;
    this.max = max;
  }

  /** Finds the bounds by reading the values. */
  public static LongVector of(int size, long[] values, boolean @Nullable [] nulls) {
    long min = size == 0 ? 0 : values[0];
    long max = min;
    for (int i = 1; i < size; i++) {
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    return new LongVector(size, values, nulls, min, max);
  }

  /** Longs that compare as the values of a LongVector or a DoubleVector do. */
  public static LongVector sortable(Vector vector, Scratch scratch) {
    if (vector instanceof LongVector longs) {
      return longs;
    }
    double[] values = ((DoubleVector) vector).values();
    long[] keys = scratch.longs();
    int size = vector.size();
    for (int i = 0; i < size; i++) {
      keys[i] = DoubleVector.sortable(values[i]);
    }
    return new LongVector(size, keys, vector.nulls(), Long.MIN_VALUE, Long.MAX_VALUE);
  }

  public long[] values() {
    return values;
  }

  public long min() {
    return min;
  }

  public long max() {
    return max;
  }

  @Override
  public LongVector with(int size, boolean @Nullable [] nulls) {
    return new LongVector(size, values, nulls, min, max);
  }

  @Override
  public LongVector gather(int[] rows, int count, Scratch scratch) {
    return new LongVector(
        count,
        Gather.longs(values, rows, count, scratch),
        Nulls.gather(nulls(), rows, count, scratch),
        min,
        max);
  }

  @Override
  public long retainedBytes() {
    return (long) values.length * Long.BYTES + nullBytes();
  }

  @Override
  Object boxed(int row) {
    return values[row];
  }
}
