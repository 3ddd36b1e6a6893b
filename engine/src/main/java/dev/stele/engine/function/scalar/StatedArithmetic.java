package dev.stele.engine.function.scalar;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.PortableFunctions;
import dev.stele.api.type.DataType;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import java.util.List;
import java.util.Map;

/** The arithmetic of {@link PortableFunctions}, on the kernels of SQL's operators. */
public final class StatedArithmetic {
  private static final Map<String, String> DIVISIONS =
      Map.of(
          PortableFunctions.DIVIDE, Operators.DIVIDE,
          PortableFunctions.QUOTIENT, ArithmeticFunctions.INTEGER_DIVIDE,
          PortableFunctions.REMAINDER, Operators.MODULO,
          PortableFunctions.IEEE_DIVIDE, Operators.DIVIDE,
          PortableFunctions.IEEE_REMAINDER, Operators.MODULO);

  private StatedArithmetic() {}

  /** The functions that {@link #type} leaves in a plan: those whose zero divisor is not NULL. */
  public static List<ScalarFunction> all() {
    return DIVISIONS.keySet().stream()
        .map(
            name ->
                ScalarFunction.strict(
                    name,
                    2,
                    2,
                    f -> type(new Call(name, f.arguments(), f.get(0).type())),
                    StatedArithmetic::bind))
        .toList();
  }

  /** Spells a call in ones that have kernels. Fails unless its types go together. */
  public static Expression type(Call call) {
    List<Expression> operands = call.arguments();
    boolean floating = call.type().kind().isFloatingPoint();
    if (operands.size() != 2
        || !call.type().kind().isNumeric()
        || (isIeee(call) && !floating)
        || !operands.stream()
            .map(operand -> operand.type().kind())
            .allMatch(kind -> kind.isNumeric() && kind.isFloatingPoint() == floating)) {
      throw new SteleException(
          ErrorCode.TYPE_MISMATCH,
          "%s takes two numbers, which like its result are both exact or both floating point, but is given %s for a %s"
              .formatted(
                  call.function(), operands.stream().map(Expression::type).toList(), call.type()));
    }
    String function =
        switch (call.function()) {
          case PortableFunctions.ADD -> Operators.ADD;
          case PortableFunctions.SUBTRACT -> Operators.SUBTRACT;
          case PortableFunctions.MULTIPLY -> Operators.MULTIPLY;
          default -> call.function();
        };
    return floating ? new Call(function, operands, call.type()) : exact(function, call);
  }

  private static Expression exact(String function, Call call) {
    int left = call.argument(0).type().scale();
    int right = call.argument(1).type().scale();
    int stated = call.type().scale();
    int common = Math.max(left, right);
    List<Expression> aligned = call.arguments().stream().map(each -> at(each, common)).toList();
    return switch (function) {
      case Operators.MULTIPLY ->
          computed(function, call.arguments(), Math.min(stated, left + right), call.type());
      case PortableFunctions.DIVIDE -> {
        if (stated + right < left) {
          throw new SteleException(
              ErrorCode.TYPE_MISMATCH,
              "The scale of %s must be at least %d, but is %d"
                  .formatted(call, left - right, stated));
        }
        yield call;
      }
      case PortableFunctions.QUOTIENT -> computed(function, aligned, 0, call.type());
      default -> computed(function, aligned, common, call.type());
    };
  }

  /** The call at the scale that its kernel gives, converted to the stated type. */
  private static Expression computed(
      String function, List<Expression> operands, int scale, DataType stated) {
    DataType type = scale == stated.scale() ? stated : widest(scale);
    return Coercion.cast(new Call(function, operands, type), stated);
  }

  /** Leaves even a literal's cast to the optimizer, as it may fail and no row may reach it. */
  private static Expression at(Expression value, int scale) {
    return value.type().scale() == scale
        ? value
        : new Call(Operators.CAST, List.of(value), widest(scale));
  }

  private static DataType widest(int scale) {
    return DataType.decimal(DataType.MAX_DECIMAL_PRECISION, scale);
  }

  private static boolean isIeee(Call call) {
    return call.function().equals(PortableFunctions.IEEE_DIVIDE)
        || call.function().equals(PortableFunctions.IEEE_REMAINDER);
  }

  private static Kernel bind(Call call) {
    String operator = DIVISIONS.getOrDefault(call.function(), call.function());
    Call plain = new Call(operator, call.arguments(), call.type());
    if (isIeee(call)) {
      return new FloatingArithmetic(plain, false);
    }
    Kernel division = ArithmeticFunctions.bind(plain);
    return in -> {
      if (hasZeroDivisor(in)) {
        throw new SteleException(ErrorCode.DIVISION_BY_ZERO, "Division by zero in " + plain);
      }
      return division.apply(in);
    };
  }

  private static boolean hasZeroDivisor(Arguments in) {
    if (in.get(1) instanceof LongVector longs && (longs.min() > 0 || longs.max() < 0)) {
      return false;
    }
    boolean found = false;
    if (in.get(1) instanceof DoubleVector doubles) {
      for (int i = 0; i < in.size(); i++) {
        found |= doubles.values()[i] == 0 && !in.isNull(i);
      }
      return found;
    }
    Int128Vector wide = in.wide(1);
    for (int i = 0; i < in.size(); i++) {
      found |= (wide.high()[i] | wide.low()[i]) == 0 && !in.isNull(i);
    }
    return found;
  }
}
