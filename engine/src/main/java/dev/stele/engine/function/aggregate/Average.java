package dev.stele.engine.function.aggregate;

import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.function.cast.Decimals;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;

/** {@code avg}: a DOUBLE, or for decimals a decimal rounded half away from zero. */
final class Average implements AggregateFunction {
  private static final int LEAST_SCALE = 4;

  /** Whether the mean of a decimal can be rounded, once, to this type. */
  static boolean canGive(DataType argument, DataType result) {
    int moreDigits = result.scale() - argument.scale();
    return argument.kind() == TypeKind.DECIMAL
        && result.kind() == TypeKind.DECIMAL
        && moreDigits >= 0
        && moreDigits <= Decimals.LONG_DIGITS
        && result.precision() - moreDigits >= argument.precision();
  }

  @Override
  public Optional<DataType> resultType(List<DataType> arguments) {
    return new Sum()
        .resultType(arguments)
        .map(
            sum ->
                sum.kind() == TypeKind.DECIMAL
                    ? DataType.decimal(sum.precision(), Math.max(sum.scale(), LEAST_SCALE))
                    : DataType.DOUBLE);
  }

  @Override
  public List<State> states(List<DataType> arguments) {
    return List.of(State.SUM, State.ROWS, State.NULL_ROWS);
  }

  @Override
  public Vector finish(
      List<Vector> states, List<DataType> arguments, DataType result, Scratch scratch) {
    Vector sums = states.get(0);
    long[] counts = Count.ofValues(states.get(1), states.get(2), scratch).values();
    if (result.kind() != TypeKind.DECIMAL) {
      return divideAsDoubles(sums, counts, scratch);
    }
    long factor = Math.powExact(10L, result.scale() - arguments.getFirst().scale());
    if (sums instanceof LongVector longs
        && Math.max(longs.max(), ~longs.min()) < Long.MAX_VALUE / 2 / factor) {
      return divideNarrow(longs, factor, counts, scratch);
    }
    return divideWide(Int128Vector.widen(sums, scratch), factor, counts, result, scratch);
  }

  private static Vector divideAsDoubles(Vector sums, long[] counts, Scratch scratch) {
    double[] out = scratch.doubles();
    for (int i = 0; i < sums.size(); i++) {
      double sum =
          switch (sums) {
            case LongVector longs -> (double) longs.values()[i];
            case Int128Vector wide ->
                Int128Vector.toBigInteger(wide.high()[i], wide.low()[i]).doubleValue();
            default -> ((DoubleVector) sums).values()[i];
          };
      out[i] = sum / (double) Math.max(counts[i], 1);
    }
    return new DoubleVector(sums.size(), out, sums.nulls());
  }

  private static Vector divideNarrow(LongVector sums, long factor, long[] counts, Scratch scratch) {
    long[] out = scratch.longs();
    for (int i = 0; i < sums.size(); i++) {
      long count = Math.max(counts[i], 1);
      long scaled = sums.values()[i] * factor;
      out[i] = (scaled + Long.signum(scaled) * (count / 2)) / count;
    }
    return LongVector.of(sums.size(), out, sums.nulls());
  }

  private static Vector divideWide(
      Int128Vector sums, long factor, long[] counts, DataType result, Scratch scratch) {
    long[] high = scratch.longs();
    long[] low = scratch.longs();
    for (int i = 0; i < sums.size(); i++) {
      BigDecimal mean =
          new BigDecimal(Int128Vector.toBigInteger(sums.high()[i], sums.low()[i]))
              .multiply(BigDecimal.valueOf(factor))
              .divide(BigDecimal.valueOf(Math.max(counts[i], 1)), 0, RoundingMode.HALF_UP);
      if (mean.precision() > result.precision()) {
        throw Sum.overflow("avg", result);
      }
      BigInteger unscaled = mean.unscaledValue();
      high[i] = unscaled.shiftRight(Long.SIZE).longValue();
      low[i] = unscaled.longValue();
    }
    return new Int128Vector(sums.size(), high, low, sums.nulls()).narrow();
  }
}
