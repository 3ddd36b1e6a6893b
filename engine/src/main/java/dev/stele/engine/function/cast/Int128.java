package dev.stele.engine.function.cast;

import dev.stele.engine.vector.Int128Vector;
import java.math.BigInteger;

/**
 * A mutable signed 128-bit integer, reused from row to row. An operation returns false if it
 * overflows, and then leaves an arbitrary value.
 */
public final class Int128 {
  private long high;
  private long low;

  public long high() {
    return high;
  }

  public long low() {
    return low;
  }

  public boolean fitsLong() {
    return high == low >> 63;
  }

  public BigInteger toBigInteger() {
    return Int128Vector.toBigInteger(high, low);
  }

  public void set(long value) {
    set(value >> 63, value);
  }

  public void set(long highHalf, long lowHalf) {
    high = highHalf;
    low = lowHalf;
  }

  public boolean set(BigInteger value) {
    set(value.shiftRight(Long.SIZE).longValue(), value.longValue());
    return value.bitLength() < 2 * Long.SIZE;
  }

  public boolean add(long otherHigh, long otherLow) {
    long before = high;
    low += otherLow;
    high += otherHigh + (Long.compareUnsigned(low, otherLow) < 0 ? 1 : 0);
    return ((before ^ high) & (otherHigh ^ high)) >= 0;
  }

  public boolean subtract(long otherHigh, long otherLow) {
    long before = high;
    high -= otherHigh + (Long.compareUnsigned(low, otherLow) < 0 ? 1 : 0);
    low -= otherLow;
    return ((before ^ otherHigh) & (before ^ high)) >= 0;
  }

  public boolean multiply(long otherHigh, long otherLow) {
    if (fitsLong() && otherHigh == otherLow >> 63) {
      set(Math.multiplyHigh(low, otherLow), low * otherLow);
      return true;
    }
    boolean negative = (high ^ otherHigh) < 0;
    if (high < 0) {
      negate();
    }
    boolean fits =
        otherHigh < 0
            ? multiplyUnsigned(negatedHigh(otherHigh, otherLow), -otherLow)
            : multiplyUnsigned(otherHigh, otherLow);
    if (negative) {
      negate();
    }
    return fits && (high < 0 == negative || (high | low) == 0);
  }

  /** Multiplies by ten to the power of {@code digits}, which is not negative. */
  public boolean shiftLeft(int digits) {
    for (int left = digits; left > 0 && (high | low) != 0; left -= Decimals.LONG_DIGITS) {
      if (!multiply(0, Decimals.powerOfTen(Math.min(left, Decimals.LONG_DIGITS)))) {
        return false;
      }
    }
    return true;
  }

  private boolean multiplyUnsigned(long otherHigh, long otherLow) {
    long upper = high | otherHigh;
    long factor = high != 0 ? otherLow : low;
    boolean fits = (high == 0 || otherHigh == 0) && Math.unsignedMultiplyHigh(upper, factor) == 0;
    long carry = Math.unsignedMultiplyHigh(low, otherLow);
    set(upper * factor + carry, low * otherLow);
    return fits && Long.compareUnsigned(high, carry) >= 0;
  }

  private void negate() {
    set(negatedHigh(high, low), -low);
  }

  private static long negatedHigh(long high, long low) {
    return low == 0 ? -high : ~high;
  }
}
