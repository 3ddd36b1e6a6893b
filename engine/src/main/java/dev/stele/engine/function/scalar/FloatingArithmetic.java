package dev.stele.engine.function.scalar;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Operators;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/** IEEE 754 arithmetic, except that a zero divisor may give NULL. */
final class FloatingArithmetic implements Kernel {
  private final String operator;
  private final boolean single;
  private final boolean nullForZero;

  FloatingArithmetic(Call call, boolean nullForZero) {
    this.nullForZero = nullForZero;
    this.operator = call.function();
    this.single = call.type().kind() == TypeKind.FLOAT;
  }

  @Override
  public Vector apply(Arguments in) {
    double[] left = in.doubles(0);
    double[] right = in.doubles(1);
    double[] out = in.scratch().doubles();
    int size = in.size();
    boolean[] nulls = in.nulls();
    switch (operator) {
      case Operators.ADD -> add(left, right, size, out);
      case Operators.SUBTRACT -> subtract(left, right, size, out);
      case Operators.MULTIPLY -> multiply(left, right, size, out);
      default -> {
        nulls = nullForZero ? withZeros(right, in) : nulls;
        divide(left, right, size, out);
      }
    }
    for (int i = 0; single && i < size; i++) {
      out[i] = (float) out[i];
    }
    return new DoubleVector(size, out, nulls);
  }

  private static boolean @Nullable [] withZeros(double[] divisors, Arguments in) {
    int first = 0;
    while (first < in.size() && divisors[first] != 0) {
      first++;
    }
    if (first == in.size()) {
      return in.nulls();
    }
    boolean[] nulls = in.writableNulls();
    for (int i = first; i < in.size(); i++) {
      nulls[i] |= divisors[i] == 0;
    }
    return nulls;
  }

  private static void add(double[] left, double[] right, int size, double[] out) {
    for (int i = 0; i < size; i++) {
      out[i] = left[i] + right[i];
    }
  }

  private static void subtract(double[] left, double[] right, int size, double[] out) {
    for (int i = 0; i < size; i++) {
      out[i] = left[i] - right[i];
    }
  }

  private static void multiply(double[] left, double[] right, int size, double[] out) {
    for (int i = 0; i < size; i++) {
      out[i] = left[i] * right[i];
    }
  }

  private void divide(double[] left, double[] right, int size, double[] out) {
    if (operator.equals(Operators.MODULO)) {
      for (int i = 0; i < size; i++) {
        out[i] = left[i] % right[i];
      }
      return;
    }
    for (int i = 0; i < size; i++) {
      out[i] = left[i] / right[i];
    }
    if (operator.equals(ArithmeticFunctions.INTEGER_DIVIDE)) {
      for (int i = 0; i < size; i++) {
        out[i] = out[i] < 0 ? Math.ceil(out[i]) : Math.floor(out[i]);
      }
    }
  }
}
