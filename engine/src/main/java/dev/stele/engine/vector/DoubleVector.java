package dev.stele.engine.vector;

import org.jspecify.annotations.Nullable;

/** DOUBLE values, or FLOAT values widened exactly. */
public final class DoubleVector extends Vector {
  private final double[] values;

  public DoubleVector(int size, double[] values, boolean @Nullable [] nulls) {
    super(size, nulls);
    this.values = values;
  }

  /** A long that orders and equates values as SQL does: -0.0 is 0.0, and NaN is last. */
  public static long sortable(double value) {
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ ((bits >> 63) >>> 1);
  }

  public double[] values() {
    return values;
  }

  @Override
  public DoubleVector with(int size, boolean @Nullable [] nulls) {
    return new DoubleVector(size, values, nulls);
  }

  @Override
  public DoubleVector gather(int[] rows, int count, Scratch scratch) {
    return new DoubleVector(
        count,
        Gather.doubles(values, rows, count, scratch),
        Nulls.gather(nulls(), rows, count, scratch));
  }

  @Override
  public long retainedBytes() {
    return (long) values.length * Double.BYTES + nullBytes();
  }

  @Override
  Object boxed(int row) {
    return values[row];
  }
}
