package dev.stele.engine.vector;

import dev.stele.api.expression.Literal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link LongVector}, or an {@link Int128Vector} once a value needs one. */
public final class IntegerVectorBuilder extends VectorBuilder {
  private long[] low = new long[0];
  private long @Nullable [] high;
  private long min = Long.MAX_VALUE;
  private long max = Long.MIN_VALUE;

  public void appendLong(long value) {
    reserve(1);
    if (high != null) {
      high[size] = value >> 63;
    }
    low[size++] = value;
    min = Math.min(min, value);
    max = Math.max(max, value);
  }

  public void appendInt128(long highHalf, long lowHalf) {
    appendLong(lowHalf);
    if (highHalf != lowHalf >> 63) {
      widen()[size - 1] = highHalf;
    }
  }

  @Override
  public Vector build() {
    if (high != null) {
      return new Int128Vector(size, high, low, nulls);
    }
    return size == 0
        ? new LongVector(0, low, null, 0, 0)
        : new LongVector(size, low, nulls, min, max);
  }

  @Override
  public void clear() {
    super.clear();
    high = null;
    min = Long.MAX_VALUE;
    max = Long.MIN_VALUE;
  }

  @Override
  public long retainedBytes() {
    return (long) low.length * Long.BYTES * (high == null ? 1 : 2) + nullBytes();
  }

  @Override
  void resize(int capacity) {
    low = Arrays.copyOf(low, capacity);
    if (high != null) {
      high = Arrays.copyOf(high, capacity);
    }
  }

  @Override
  void copy(Vector vector) {
    int count = vector.size();
    if (vector instanceof Int128Vector wide) {
      System.arraycopy(wide.high(), 0, widen(), size, count);
      System.arraycopy(wide.low(), 0, low, size, count);
    } else {
      LongVector narrow = (LongVector) vector;
      System.arraycopy(narrow.values(), 0, low, size, count);
      copiedNarrow(narrow, count);
    }
  }

  @Override
  void copy(Vector vector, int[] rows, int from, int to) {
    if (vector instanceof Int128Vector wide) {
      gather(wide.high(), rows, from, to, widen(), size);
      gather(wide.low(), rows, from, to, low, size);
    } else {
      LongVector narrow = (LongVector) vector;
      gather(narrow.values(), rows, from, to, low, size);
      copiedNarrow(narrow, to - from);
    }
  }

  @Override
  void appendValue(Literal literal) {
    if (literal.value() instanceof BigInteger wide) {
      appendInt128(wide.shiftRight(Long.SIZE).longValue(), wide.longValue());
    } else {
      appendLong(literal.asLong());
    }
  }

  @Override
  void appendFiller() {
    // Repeating a neighbour keeps the bounds tight.
    appendLong(size == 0 ? 0 : low[size - 1]);
  }

  private void copiedNarrow(LongVector source, int count) {
    if (count > 0) {
      min = Math.min(min, source.min());
      max = Math.max(max, source.max());
    }
    if (high != null) {
      extendSigns(low, high, size, size + count);
    }
  }

  private long[] widen() {
    if (high == null) {
      high = new long[low.length];
      extendSigns(low, high, 0, size);
    }
    return high;
  }

  private static void extendSigns(long[] low, long[] high, int from, int to) {
    for (int i = from; i < to; i++) {
      high[i] = low[i] >> 63;
    }
  }

  private static void gather(long[] values, int[] rows, int from, int to, long[] out, int at) {
    for (int i = from; i < to; i++) {
      out[at + i - from] = values[rows[i]];
    }
  }
}
