package dev.stele.engine.function.scalar;

import static dev.stele.engine.function.scalar.Coercion.asDecimal;
import static dev.stele.engine.function.scalar.Coercion.wholeDigits;
import static dev.stele.engine.function.scalar.ScalarFunction.strict;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.function.cast.Decimals;
import java.util.List;
import java.util.function.BiFunction;

/** The arithmetic operators' typing rules. */
public final class ArithmeticFunctions {
  static final String INTEGER_DIVIDE = "div";

  /** The fraction digits that a division adds, and that a product too wide for 38 digits keeps. */
  private static final int DIVISION_DIGITS = 4;

  private static final int PRODUCT_DIGITS = 6;

  private ArithmeticFunctions() {}

  public static List<ScalarFunction> all() {
    return List.of(
        operator(Operators.ADD, ArithmeticFunctions::sum),
        operator(Operators.SUBTRACT, ArithmeticFunctions::sum),
        operator(Operators.MULTIPLY, ArithmeticFunctions::product),
        operator(Operators.DIVIDE, ArithmeticFunctions::quotient),
        operator(Operators.MODULO, ArithmeticFunctions::remainder).alias("mod"),
        operator(INTEGER_DIVIDE, ArithmeticFunctions::wholeQuotient));
  }

  private static ScalarFunction operator(
      String name, BiFunction<Invocation, Operands, Expression> exactTyping) {
    return strict(
        name,
        2,
        2,
        f -> {
          Operands operands = Operands.of(f);
          return operands.anyFloating() ? floating(f) : exactTyping.apply(f, operands);
        },
        ArithmeticFunctions::bind);
  }

  static Kernel bind(Call call) {
    if (call.argument(0).type().kind().isFloatingPoint()) {
      return new FloatingArithmetic(call, true);
    }
    return switch (call.function()) {
      case Operators.ADD, Operators.SUBTRACT -> new ExactSum(call);
      case Operators.MULTIPLY -> new ExactProduct(call);
      default -> new ExactDivision(call);
    };
  }

  private static Expression floating(Invocation f) {
    Call call = f.callEach(DataType.DOUBLE, f::real);
    return f.name().equals(INTEGER_DIVIDE) ? Coercion.cast(call, DataType.BIGINT) : call;
  }

  private static Expression sum(Invocation f, Operands operands) {
    DataType common = operands.common();
    return operands.aligned(
        f,
        operands.integers()
            ? Coercion.widen(common)
            : Coercion.decimal(wholeDigits(common) + 1, common.scale()));
  }

  private static Expression product(Invocation f, Operands operands) {
    if (operands.integers()) {
      return operands.aligned(f, Coercion.widen(operands.common()));
    }
    DataType left = asDecimal(operands.left);
    DataType right = asDecimal(operands.right);
    int whole = wholeDigits(left) + wholeDigits(right);
    int room = Math.max(DataType.MAX_DECIMAL_PRECISION - whole, PRODUCT_DIGITS);
    int scale = Math.min(left.scale() + right.scale(), room);
    return f.call(Coercion.decimal(whole, scale), operands.left, operands.right);
  }

  private static Expression quotient(Invocation f, Operands operands) {
    if (operands.integers()) {
      return floating(f);
    }
    DataType left = asDecimal(operands.left);
    int scale = Math.min(left.scale() + DIVISION_DIGITS, DataType.MAX_DECIMAL_PRECISION);
    DataType type = Coercion.decimal(wholeDigits(left) + operands.right.type().scale(), scale);
    return f.call(type, operands.left, operands.right);
  }

  private static Expression remainder(Invocation f, Operands operands) {
    return operands.aligned(f, operands.common());
  }

  private static Expression wholeQuotient(Invocation f, Operands operands) {
    int digits = wholeDigits(operands.left.type()) + operands.right.type().scale();
    boolean wide =
        operands.integers()
            ? operands.common().kind() == TypeKind.LARGEINT
            : digits > Decimals.LONG_DIGITS;
    return operands.aligned(f, wide ? DataType.LARGEINT : DataType.BIGINT);
  }

  /** Two numbers, of which a NULL has taken the other's type. */
  private record Operands(Expression left, Expression right) {
    static Operands of(Invocation f) {
      Expression left = f.number(0);
      Expression right = f.number(1);
      return new Operands(
          Coercion.isNull(left) ? Literal.nullOf(right.type()) : left,
          Coercion.isNull(right) ? Literal.nullOf(left.type()) : right);
    }

    boolean anyFloating() {
      return left.type().kind().isFloatingPoint() || right.type().kind().isFloatingPoint();
    }

    boolean integers() {
      return left.type().kind().isInteger() && right.type().kind().isInteger();
    }

    DataType common() {
      return Coercion.commonTypeOf(List.of(left, right));
    }

    /** The call with both operands at the same scale. */
    Call aligned(Invocation f, DataType result) {
      int scale = Math.max(left.type().scale(), right.type().scale());
      return f.call(result, atScale(left, scale), atScale(right, scale));
    }

    private static Expression atScale(Expression value, int scale) {
      return Coercion.represent(value, Coercion.decimal(wholeDigits(asDecimal(value)), scale));
    }
  }
}
