package dev.stele.engine.function.scalar;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Operators;
import dev.stele.engine.function.cast.ExactRows;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import org.jspecify.annotations.Nullable;

/** Adds or subtracts integers, or decimals of one scale. */
final class ExactSum extends ExactKernel {
  private final boolean subtract;

  ExactSum(Call call) {
    super(call);
    this.subtract = call.function().equals(Operators.SUBTRACT);
  }

  @Override
  @Nullable LongVector narrow(LongVector left, LongVector right, Arguments in) {
    if (subtract && right.min() == Long.MIN_VALUE) {
      return null;
    }
    long least = subtract ? -right.max() : right.min();
    long most = subtract ? -right.min() : right.max();
    if (!sumFits(left.min(), least) || !sumFits(left.max(), most)) {
      return null;
    }
    int size = in.size();
    long[] out = in.scratch().longs();
    if (isConstant(right)) {
      add(left.values(), least, size, out);
    } else if (isConstant(left) && subtract) {
      subtract(left.min(), right.values(), size, out);
    } else if (isConstant(left)) {
      add(right.values(), left.min(), size, out);
    } else if (subtract) {
      subtract(left.values(), right.values(), size, out);
    } else {
      add(left.values(), right.values(), size, out);
    }
    return new LongVector(size, out, null, left.min() + least, left.max() + most);
  }

  @Override
  ExactRows.Step wide(Int128Vector left, Int128Vector right) {
    return (row, result) -> {
      result.set(left.high()[row], left.low()[row]);
      return subtract
          ? result.subtract(right.high()[row], right.low()[row])
          : result.add(right.high()[row], right.low()[row]);
    };
  }

  private static boolean sumFits(long left, long right) {
    long sum = left + right;
    return ((left ^ sum) & (right ^ sum)) >= 0;
  }

  private static void add(long[] left, long[] right, int size, long[] out) {
    for (int i = 0; i < size; i++) {
      out[i] = left[i] + right[i];
    }
  }

  private static void add(long[] left, long right, int size, long[] out) {
    for (int i = 0; i < size; i++) {
      out[i] = left[i] + right;
    }
  }

  private static void subtract(long[] left, long[] right, int size, long[] out) {
    for (int i = 0; i < size; i++) {
      out[i] = left[i] - right[i];
    }
  }

  private static void subtract(long left, long[] right, int size, long[] out) {
    for (int i = 0; i < size; i++) {
      out[i] = left - right[i];
    }
  }
}
