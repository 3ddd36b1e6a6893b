package dev.stele.engine.function.scalar;

import dev.stele.api.expression.Call;
import dev.stele.engine.function.cast.Decimals;
import dev.stele.engine.function.cast.ExactRows;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Multiplies integers or decimals, and rounds if the result has fewer digits than the product. */
final class ExactProduct extends ExactKernel {
  private final int droppedDigits;

  ExactProduct(Call call) {
    super(call);
    this.droppedDigits =
        call.argument(0).type().scale() + call.argument(1).type().scale() - call.type().scale();
  }

  @Override
  @Nullable LongVector narrow(LongVector left, LongVector right, Arguments in) {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int corner = 0; corner < 4; corner++) {
      long a = corner < 2 ? left.min() : left.max();
      long b = corner % 2 == 0 ? right.min() : right.max();
      if (!Decimals.productFits(a, b) || droppedDigits > Decimals.LONG_DIGITS) {
        return null;
      }
      min = Math.min(min, a * b);
      max = Math.max(max, a * b);
    }
    int size = in.size();
    long[] out = in.scratch().longs();
    if (isConstant(left)) {
      multiply(right.values(), left.min(), size, out);
    } else if (isConstant(right)) {
      multiply(left.values(), right.min(), size, out);
    } else {
      multiply(left.values(), right.values(), size, out);
    }
    if (droppedDigits == 0) {
      return new LongVector(size, out, null, min, max);
    }
    Decimals.shiftRight(out, size, droppedDigits, RoundingMode.HALF_UP, out);
    return in.result(out);
  }

  @Override
  ExactRows.Step wide(Int128Vector left, Int128Vector right) {
    return (row, result) -> {
      result.set(left.high()[row], left.low()[row]);
      boolean fits = result.multiply(right.high()[row], right.low()[row]);
      if (droppedDigits == 0) {
        return fits;
      }
      if (fits) {
        Decimals.shiftRight(result, droppedDigits, RoundingMode.HALF_UP);
        return true;
      }
      BigInteger product =
          Int128Vector.toBigInteger(left.high()[row], left.low()[row])
              .multiply(Int128Vector.toBigInteger(right.high()[row], right.low()[row]));
      return result.set(
          new BigDecimal(product, droppedDigits).setScale(0, RoundingMode.HALF_UP).unscaledValue());
    };
  }

  private static void multiply(long[] left, long[] right, int size, long[] out) {
    for (int i = 0; i < size; i++) {
      out[i] = left[i] * right[i];
    }
  }

  private static void multiply(long[] left, long right, int size, long[] out) {
    for (int i = 0; i < size; i++) {
      out[i] = left[i] * right;
    }
  }
}
