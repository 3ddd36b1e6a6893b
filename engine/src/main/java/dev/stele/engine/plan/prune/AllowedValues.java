package dev.stele.engine.plan.prune;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.InList;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.engine.plan.rewrite.Predicates;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a simplified predicate as limits on the values of single variables. */
public final class AllowedValues {
  private AllowedValues() {}

  /** For each variable that the predicate limits, a superset of its values where that is TRUE. */
  public static Map<Variable, ValueSet> of(Expression predicate) {
    return switch (predicate) {
      case Variable flag -> Map.of(flag, ValueSet.anyOf(List.of(Literal.TRUE)));
      case InList(Variable column, List<Literal> constants) ->
          Map.of(column, ValueSet.anyOf(constants));
      case Call call when call.function().equals(Operators.AND) -> ofAll(call.arguments());
      case Call call when call.function().equals(Operators.OR) -> ofAny(call.arguments());
      case Call call when call.function().equals(Operators.IS_TRUE) -> of(call.argument(0));
      case Call call when call.function().equals(Operators.NOT) -> ofNegated(call.argument(0));
      case Call call
          when !call.arguments().isEmpty() && call.argument(0) instanceof Variable column ->
          ofTest(call, column);
      default -> Map.of();
    };
  }

  private static Map<Variable, ValueSet> ofTest(Call call, Variable column) {
    if (call.function().equals(Operators.IS_NULL)) {
      return Map.of(column, ValueSet.ONLY_NULL);
    }
    if (call.arguments().size() != 2 || !(call.argument(1) instanceof Literal constant)) {
      return Map.of();
    }
    if (Operators.isComparison(call.function())) {
      return Map.of(column, ValueSet.compared(call.function(), constant));
    }
    if (call.function().equals(Operators.NULL_SAFE_EQUAL)) {
      return Map.of(column, ValueSet.of(ValueRange.point(constant)));
    }
    if (call.function().equals(Operators.LIKE) && !constant.isNull()) {
      String prefix = literalPrefix(constant.asString());
      return prefix.isEmpty() ? Map.of() : Map.of(column, startingWith(prefix));
    }
    return Map.of();
  }

  private static Map<Variable, ValueSet> ofNegated(Expression predicate) {
    return switch (predicate) {
      case Variable flag -> Map.of(flag, ValueSet.anyOf(List.of(Literal.FALSE)));
      case InList(Variable column, List<Literal> constants) when !constants.isEmpty() ->
          Map.of(column, ValueSet.noneOf(constants));
      case Call call
          when Predicates.isCall(call, Operators.IS_NULL)
              && call.argument(0) instanceof Variable column ->
          Map.of(column, ValueSet.NOT_NULL);
      default -> Map.of();
    };
  }

  private static Map<Variable, ValueSet> ofAll(List<Expression> conjuncts) {
    Map<Variable, ValueSet> allowed = new HashMap<>();
    for (Expression conjunct : conjuncts) {
      of(conjunct).forEach((column, values) -> allowed.merge(column, values, ValueSet::intersect));
    }
    return allowed;
  }

  private static Map<Variable, ValueSet> ofAny(List<Expression> disjuncts) {
    List<Map<Variable, ValueSet>> arms = disjuncts.stream().map(AllowedValues::of).toList();
    Map<Variable, ValueSet> allowed = new HashMap<>();
    for (Variable column : arms.getFirst().keySet()) {
      List<ValueRange> ranges = new ArrayList<>();
      arms.forEach(arm -> ranges.addAll(arm.getOrDefault(column, ValueSet.ALL).ranges()));
      allowed.put(column, ValueSet.union(ranges));
    }
    return allowed;
  }

  /** The printable ASCII that a pattern starts with, up to its first special character. */
  private static String literalPrefix(String pattern) {
    int end = 0;
    while (end < pattern.length()
        && pattern.charAt(end) <= '~'
        && "%_\\".indexOf(pattern.charAt(end)) < 0) {
      end++;
    }
    return pattern.substring(0, end);
  }

  private static ValueSet startingWith(String prefix) {
    int last = prefix.length() - 1;
    String after = prefix.substring(0, last) + (char) (prefix.charAt(last) + 1);
    return ValueSet.of(new ValueRange(Literal.of(prefix), true, Literal.of(after), false));
  }
}
