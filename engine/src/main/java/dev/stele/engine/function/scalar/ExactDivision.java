package dev.stele.engine.function.scalar;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Operators;
import dev.stele.engine.function.cast.Decimals;
import dev.stele.engine.function.cast.ExactRows;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** The quotient, whole quotient or remainder of integers or decimals; NULL for a zero divisor. */
final class ExactDivision extends ExactKernel {
  private final boolean remainder;
  private final RoundingMode rounding;

  /** The digits that the dividend gains, so that the quotient has the result's scale. */
  private final int shift;

  ExactDivision(Call call) {
    super(call);
    boolean fractional = call.function().equals(Operators.DIVIDE);
    this.remainder = call.function().equals(Operators.MODULO);
    this.rounding = fractional ? RoundingMode.HALF_UP : RoundingMode.DOWN;
    this.shift =
        fractional
            ? call.type().scale()
                + call.argument(1).type().scale()
                - call.argument(0).type().scale()
            : 0;
  }

  @Override
  boolean @Nullable [] nulls(Arguments in) {
    if (in.get(1) instanceof LongVector divisor && (divisor.min() > 0 || divisor.max() < 0)) {
      return in.nulls();
    }
    Int128Vector divisor = in.wide(1);
    boolean[] nulls = in.writableNulls();
    for (int i = 0; i < in.size(); i++) {
      nulls[i] |= (divisor.high()[i] | divisor.low()[i]) == 0;
    }
    return nulls;
  }

  @Override
  @Nullable LongVector narrow(LongVector left, LongVector right, Arguments in) {
    if (shift > Decimals.LONG_DIGITS) {
      return null;
    }
    long factor = Decimals.powerOfTen(shift);
    if (left.max() > Long.MAX_VALUE / factor || left.min() < -Long.MAX_VALUE / factor) {
      return null;
    }
    long[] dividends = left.values();
    long[] divisors = right.values();
    long[] out = in.scratch().longs();
    int size = in.size();
    for (int i = 0; i < size; i++) {
      long divisor = divisors[i] == 0 ? 1 : divisors[i];
      out[i] =
          remainder
              ? dividends[i] % divisor
              : Decimals.divide(dividends[i] * factor, divisor, rounding);
    }
    return in.result(out);
  }

  @Override
  ExactRows.Step wide(Int128Vector left, Int128Vector right) {
    return (row, result) -> {
      BigInteger dividend = Int128Vector.toBigInteger(left.high()[row], left.low()[row]);
      BigInteger divisor = Int128Vector.toBigInteger(right.high()[row], right.low()[row]);
      return result.set(
          remainder
              ? dividend.remainder(divisor)
              : new BigDecimal(dividend)
                  .divide(new BigDecimal(divisor), shift, rounding)
                  .unscaledValue());
    };
  }
}
