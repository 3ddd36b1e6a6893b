package dev.stele.engine.function.cast;

import dev.stele.api.type.DataType;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import java.util.Arrays;

/** Parses integers and decimals. No value passes through a double. */
final class ExactParser extends ValueParser {
  private static final long DECLINED = Long.MIN_VALUE;

  private final Excess excess;
  private final ValueRange range;

  ExactParser(DataType type, Excess excess) {
    super(type);
    this.excess = excess;
    this.range = ValueRange.of(type);
  }

  @Override
  public Vector parse(StringVector fields, Scratch scratch) {
    int size = fields.size();
    long[] low = scratch.longs();
    if (type.scale() == 0) {
      readIntegers(fields.bytes(), fields.starts(), fields.lengths(), size, low);
    } else if (type.scale() < Decimals.LONG_DIGITS) {
      readDecimals(fields.bytes(), fields.starts(), fields.lengths(), size, type.scale(), low);
    } else {
      Arrays.fill(low, 0, size, DECLINED);
    }
    LongVector plain = LongVector.of(size, low, fields.nulls());
    return plain.min() != DECLINED && range.covers(plain.min(), plain.max())
        ? plain
        : readDeclined(fields, low, scratch.longs());
  }

  private static void readIntegers(
      byte[] bytes, int[] starts, int[] lengths, int size, long[] out) {
    for (int row = 0; row < size; row++) {
      int start = starts[row];
      int length = lengths[row];
      long value = DECLINED;
      if (start + length <= bytes.length - Long.BYTES) {
        int minus = bytes[start] == '-' ? 1 : 0;
        value = signed(Digits.read(bytes, start + minus, length - minus), minus);
      }
      out[row] = value;
    }
  }

  private static void readDecimals(
      byte[] bytes, int[] starts, int[] lengths, int size, int scale, long[] out) {
    for (int row = 0; row < size; row++) {
      int start = starts[row];
      int end = start + lengths[row];
      long value = DECLINED;
      if (end <= bytes.length - Long.BYTES) {
        int minus = bytes[start] == '-' ? 1 : 0;
        value = signed(readUnscaled(bytes, start + minus, end, scale), minus);
      }
      out[row] = value;
    }
  }

  /** Reads digits with at most {@code scale} after the point; negative if it is anything else. */
  private static long readUnscaled(byte[] bytes, int start, int end, int scale) {
    int point = Math.max(start, end - scale - 1);
    while (point < end && bytes[point] != '.') {
      point++;
    }
    int written = end - point - 1;
    long whole = Digits.read(bytes, start, point - start);
    long fraction =
        written <= 0
            ? 0
            : Digits.read(bytes, point + 1, written) * Decimals.powerOfTen(scale - written);
    return (whole | fraction) < 0 || point - start + scale > Decimals.LONG_DIGITS
        ? -1
        : whole * Decimals.powerOfTen(scale) + fraction;
  }

  private static long signed(long magnitude, int minus) {
    return magnitude < 0 ? DECLINED : (magnitude ^ -minus) + minus;
  }

  /** Settles the rows that are NULL, out of range or not plainly written. */
  private Vector readDeclined(StringVector fields, long[] low, long[] high) {
    Field field = new Field(fields, type);
    Numeral numeral = new Numeral(field);
    Int128 value = new Int128();
    for (int row = 0; row < fields.size(); row++) {
      if (fields.isNull(row)) {
        value.set(row == 0 ? 0 : low[row - 1]);
      } else if (low[row] != DECLINED && range.covers(low[row], low[row])) {
        value.set(low[row]);
      } else {
        numeral.read(field.open(row).takeSign());
        if (!unscale(numeral, field, value) || !range.contains(value)) {
          throw field.outOfRange();
        }
      }
      high[row] = value.high();
      low[row] = value.low();
    }
    return new Int128Vector(fields.size(), high, low, fields.nulls()).narrow();
  }

  /** Returns false if the number overflows 128 bits. */
  private boolean unscale(Numeral numeral, Field field, Int128 value) {
    int shift = numeral.exponent() + type.scale();
    int kept = numeral.digits() + Math.min(0, shift);
    long sign = numeral.isNegative() ? -1 : 1;
    value.set(0);
    for (int i = 0; i < kept; i++) {
      long digit = sign * numeral.digit(i);
      if (!value.multiply(0, 10) || !value.add(digit >> 63, digit)) {
        return false;
      }
    }
    if (shift >= 0) {
      return value.shiftLeft(shift);
    }
    if (excess == Excess.ROUND) {
      return kept < 0 || numeral.digit(kept) < 5 || value.add(sign >> 63, sign);
    }
    for (int i = Math.max(0, kept); i < numeral.digits(); i++) {
      if (numeral.digit(i) != 0) {
        throw field.excessDigits();
      }
    }
    return true;
  }
}
