package dev.stele.engine.vector;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Values held as 128-bit two's complement integers, in two halves. */
public final class Int128Vector extends Vector {
  private final long[] high;
  private final long[] low;

  public Int128Vector(int size, long[] high, long[] low, boolean @Nullable [] nulls) {
    super(size, nulls);
    this.high = high;
    this.low = low;
  }

  /** Returns an Int128Vector as it is, and sign-extends a batch-sized LongVector. */
  public static Int128Vector widen(Vector vector, Scratch scratch) {
    if (vector instanceof Int128Vector wide) {
      return wide;
    }
    long[] low = ((LongVector) vector).values();
    long[] high = scratch.longs();
    int size = vector.size();
    for (int i = 0; i < size; i++) {
      high[i] = low[i] >> 63;
    }
    return new Int128Vector(size, high, low, vector.nulls());
  }

  public static BigInteger toBigInteger(long high, long low) {
    // The low half is unsigned, so read as signed it borrows one from the high half.
    return BigInteger.valueOf(high)
        .add(BigInteger.valueOf(low >>> 63))
        .shiftLeft(Long.SIZE)
        .add(BigInteger.valueOf(low));
  }

  public static int compare(long leftHigh, long leftLow, long rightHigh, long rightLow) {
    return leftHigh != rightHigh
        ? Long.compare(leftHigh, rightHigh)
        : Long.compareUnsigned(leftLow, rightLow);
  }

  public long[] high() {
    return high;
  }

  public long[] low() {
    return low;
  }

  /** The same values as a LongVector if they all fit one; otherwise this vector. */
  public Vector narrow() {
    long excess = 0;
    int size = size();
    for (int i = 0; i < size; i++) {
      excess |= high[i] ^ (low[i] >> 63);
    }
    return excess == 0 ? LongVector.of(size, low, nulls()) : this;
  }

  @Override
  public Int128Vector with(int size, boolean @Nullable [] nulls) {
    return new Int128Vector(size, high, low, nulls);
  }

  @Override
  public Int128Vector gather(int[] rows, int count, Scratch scratch) {
    return new Int128Vector(
        count,
        Gather.longs(high, rows, count, scratch),
        Gather.longs(low, rows, count, scratch),
        Nulls.gather(nulls(), rows, count, scratch));
  }

  @Override
  public long retainedBytes() {
    return ((long) high.length + low.length) * Long.BYTES + nullBytes();
  }

  @Override
  Object boxed(int row) {
    return toBigInteger(high[row], low[row]);
  }
}
