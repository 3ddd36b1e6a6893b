package dev.stele.engine.plan.stats;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.PortableFunctions;
import dev.stele.api.type.TypeKind;

/** What is known of functions that map many values to one. */
final class Coarsening {
  /** The characters that one place of a text is taken to draw from. */
  private static final double ALPHABET = 16;

  private static final double DAYS_IN_YEAR = 365;

  private Coarsening() {}

  /** How many values a call takes, if its arguments take this many together. */
  static double values(Call call, double arguments) {
    double most =
        switch (call.function()) {
          case Operators.MODULO, PortableFunctions.REMAINDER ->
              call.type().kind().isInteger() ? lastConstant(call) : arguments;
          case "div", PortableFunctions.QUOTIENT ->
              Double.isFinite(lastConstant(call)) ? arguments / lastConstant(call) : arguments;
          case "left" -> Math.pow(ALPHABET, lastConstant(call));
          case "substring" ->
              call.arguments().size() > 2 ? Math.pow(ALPHABET, lastConstant(call)) : arguments;
          case "year" -> Math.min(arguments / DAYS_IN_YEAR + 1, 100);
          case "sign" -> 3;
          case "quarter" -> 4;
          case "dayofweek", "weekday" -> 7;
          case "month" -> 12;
          case "hour" -> 24;
          case "day" -> 31;
          case "minute", "second" -> 60;
          case "dayofyear", "length", "char_length" -> DAYS_IN_YEAR;
          default -> call.type().kind() == TypeKind.BOOLEAN ? 2 : arguments;
        };
    return Math.max(1, Math.min(arguments, most));
  }

  /** The magnitude of the last argument; infinite unless that is an integer other than zero. */
  private static double lastConstant(Call call) {
    return call.arguments().getLast() instanceof Literal literal
            && literal.type().kind().isInteger()
            && literal.value() instanceof Long value
            && value != 0
        ? Math.abs(value.doubleValue())
        : Double.POSITIVE_INFINITY;
  }
}
