package dev.stele.api.expression;

import dev.stele.api.type.DataType;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A call of a scalar function or operator.
 *
 * @param function a lower-case name from SQL, {@link Operators} or {@link PortableFunctions}
 */
public record Call(String function, List<Expression> arguments, DataType type)
    implements Expression {
  public Call {
    arguments = List.copyOf(arguments);
  }

  /** A call that returns BOOLEAN. */
  public static Call predicate(String function, Expression... arguments) {
    return new Call(function, List.of(arguments), DataType.BOOLEAN);
  }

  public Expression argument(int index) {
    return arguments.get(index);
  }

  @Override
  public String toString() {
    if (function.equals(Operators.CAST)) {
      return "cast(" + argument(0) + " AS " + type + ")";
    }
    boolean infix = Operators.isInfix(function);
    return arguments.stream()
        .map(Expression::toString)
        .collect(
            Collectors.joining(
                infix ? " " + function + " " : ", ", infix ? "(" : function + "(", ")"));
  }
}
