package dev.stele.engine.vector;

import dev.stele.api.expression.Literal;
import java.util.Arrays;

/** Builds a {@link DoubleVector}. */
public final class DoubleVectorBuilder extends VectorBuilder {
  private double[] values = new double[0];

  public void appendDouble(double value) {
    reserve(1);
    values[size++] = value;
  }

  @Override
  public DoubleVector build() {
    return new DoubleVector(size, values, nulls);
  }

  @Override
  public long retainedBytes() {
    return (long) values.length * Double.BYTES + nullBytes();
  }

  @Override
  void resize(int capacity) {
    values = Arrays.copyOf(values, capacity);
  }

  @Override
  void copy(Vector vector) {
    System.arraycopy(((DoubleVector) vector).values(), 0, values, size, vector.size());
  }

  @Override
  void copy(Vector vector, int[] rows, int from, int to) {
    double[] source = ((DoubleVector) vector).values();
    for (int i = from; i < to; i++) {
      values[size + i - from] = source[rows[i]];
    }
  }

  @Override
  void appendValue(Literal literal) {
    appendDouble(literal.asDouble());
  }

  @Override
  void appendFiller() {
    appendDouble(0);
  }
}
