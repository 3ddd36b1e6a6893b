package dev.stele.engine.function.cast;

import dev.stele.api.type.TypeKind;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Conversions among BOOLEAN and the numeric types. */
final class NumberCasts {
  private NumberCasts() {}

  static Vector cast(Conversion cast) {
    if (cast.to().kind() == TypeKind.BOOLEAN && cast.excess() == Excess.ROUND) {
      return nonZero(toDoubles(cast), cast.scratch().longs());
    }
    if (cast.to().kind().isFloatingPoint()) {
      DoubleVector doubles = toDoubles(cast);
      return cast.to().kind() == TypeKind.FLOAT ? toFloats(doubles, cast) : doubles;
    }
    return cast.values() instanceof DoubleVector doubles
        ? fromDoubles(doubles.values(), cast)
        : rescale(cast);
  }

  /** Multiplies by a positive factor, with no check for overflow. */
  static LongVector scaleUp(LongVector vector, long factor, Scratch scratch) {
    if (factor == 1) {
      return vector;
    }
    long[] values = vector.values();
    long[] out = scratch.longs();
    int size = vector.size();
    for (int i = 0; i < size; i++) {
      out[i] = values[i] * factor;
    }
    return Decimals.productFits(vector.min(), factor) && Decimals.productFits(vector.max(), factor)
        ? new LongVector(size, out, vector.nulls(), vector.min() * factor, vector.max() * factor)
        : LongVector.of(size, out, vector.nulls());
  }

  private static Vector rescale(Conversion cast) {
    int shift = cast.to().scale() - cast.from().scale();
    if (cast.values() instanceof LongVector longs && shift >= 0 && shift <= Decimals.LONG_DIGITS) {
      long factor = Decimals.powerOfTen(shift);
      ValueRange range = ValueRange.of(cast.to());
      if (longs.min() >= range.leastLong() / factor && longs.max() <= range.mostLong() / factor) {
        return scaleUp(longs, factor, cast.scratch());
      }
    }
    Int128Vector wide = Int128Vector.widen(cast.values(), cast.scratch());
    Int128 restored = new Int128();
    return cast.exactRows(
        (row, result) -> {
          result.set(wide.high()[row], wide.low()[row]);
          if (shift >= 0) {
            return result.shiftLeft(shift);
          }
          Decimals.shiftRight(result, -shift, RoundingMode.HALF_UP);
          restored.set(result.high(), result.low());
          if (!restored.shiftLeft(-shift)
              || restored.high() != wide.high()[row]
              || restored.low() != wide.low()[row]) {
            cast.loseDigits(row);
          }
          return true;
        });
  }

  /** A double with a fraction stands for the shortest decimal that prints it. */
  private static Vector fromDoubles(double[] values, Conversion cast) {
    int scale = cast.to().scale();
    boolean single = cast.from().kind() == TypeKind.FLOAT;
    return cast.exactRows(
        (row, result) -> {
          double value = values[row];
          if (!Double.isFinite(value)) {
            return false;
          }
          if (value == Math.rint(value) && value >= -0x1p63 && value < 0x1p63) {
            result.set((long) value);
            return result.shiftLeft(scale);
          }
          BigDecimal exact =
              single ? new BigDecimal(Float.toString((float) value)) : BigDecimal.valueOf(value);
          BigDecimal rounded = exact.setScale(scale, RoundingMode.HALF_UP);
          if (rounded.compareTo(exact) != 0) {
            cast.loseDigits(row);
          }
          return result.set(rounded.unscaledValue());
        });
  }

  private static DoubleVector toDoubles(Conversion cast) {
    if (cast.values() instanceof DoubleVector doubles) {
      return doubles;
    }
    int size = cast.size();
    int scale = cast.from().scale();
    double[] out = cast.scratch().doubles();
    if (cast.values() instanceof LongVector longs && dividesExactly(longs, scale)) {
      divide(longs.values(), size, Decimals.doublePowerOfTen(scale), out);
    } else {
      Int128Vector wide = Int128Vector.widen(cast.values(), cast.scratch());
      for (int i = 0; i < size; i++) {
        out[i] = Decimals.toDouble(wide.high()[i], wide.low()[i], scale);
      }
    }
    return new DoubleVector(size, out, cast.values().nulls());
  }

  /** Whether dividing as doubles gives the nearest double. */
  private static boolean dividesExactly(LongVector values, int scale) {
    return scale == 0
        || (scale <= Decimals.DOUBLE_EXPONENT
            && values.min() >= -Decimals.DOUBLE_INTEGERS
            && values.max() <= Decimals.DOUBLE_INTEGERS);
  }

  private static void divide(long[] values, int size, double divisor, double[] out) {
    for (int i = 0; i < size; i++) {
      out[i] = (double) values[i] / divisor;
    }
  }

  private static DoubleVector toFloats(DoubleVector doubles, Conversion cast) {
    double[] values = doubles.values();
    double[] out = cast.scratch().doubles();
    for (int i = 0; i < doubles.size(); i++) {
      out[i] = (float) values[i];
      if (Double.isInfinite(out[i]) && Double.isFinite(values[i]) && !doubles.isNull(i)) {
        throw cast.outOfRange(i);
      }
    }
    return new DoubleVector(doubles.size(), out, doubles.nulls());
  }

  private static LongVector nonZero(DoubleVector doubles, long[] out) {
    double[] values = doubles.values();
    for (int i = 0; i < doubles.size(); i++) {
      out[i] = values[i] != 0 ? 1 : 0;
    }
    return new LongVector(doubles.size(), out, doubles.nulls(), 0, 1);
  }
}
