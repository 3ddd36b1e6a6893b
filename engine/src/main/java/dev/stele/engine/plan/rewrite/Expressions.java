package dev.stele.engine.plan.rewrite;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.InList;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.api.type.DataType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes expressions apart and puts them together. */
public final class Expressions {
  private static final Set<String> NEVER_FAILING =
      Set.of(
          Operators.AND,
          Operators.OR,
          Operators.NOT,
          Operators.NULL_SAFE_EQUAL,
          Operators.IS_NULL,
          Operators.IS_TRUE,
          Operators.LIKE);

  private Expressions() {}

  public static boolean isCall(Expression expression, String function) {
    return expression instanceof Call call && call.function().equals(function);
  }

  /** The operands of a top-level AND; none for TRUE. */
  public static List<Expression> conjuncts(Expression predicate) {
    return predicate.equals(Literal.TRUE) ? List.of() : operands(predicate, Operators.AND);
  }

  public static List<Expression> disjuncts(Expression predicate) {
    return operands(predicate, Operators.OR);
  }

  public static Expression and(Collection<Expression> conjuncts) {
    return connect(Operators.AND, conjuncts, Literal.TRUE);
  }

  public static Expression or(Collection<Expression> disjuncts) {
    return connect(Operators.OR, disjuncts, Literal.FALSE);
  }

  /** What a filter may test in the predicate's place, given that it treats NULL as FALSE. */
  public static Expression withoutIsTrue(Expression predicate) {
    return isCall(predicate, Operators.IS_TRUE) ? ((Call) predicate).argument(0) : predicate;
  }

  /** The variables that an expression reads, in order of appearance. */
  public static Set<Variable> variables(Expression expression) {
    Set<Variable> variables = new LinkedHashSet<>();
    collectVariables(expression, variables);
    return variables;
  }

  public static void collectVariables(Expression expression, Set<Variable> into) {
    switch (expression) {
      case Variable variable -> into.add(variable);
      case Literal _ -> {}
      case InList in -> collectVariables(in.value(), into);
      case Call call -> call.arguments().forEach(argument -> collectVariables(argument, into));
    }
  }

  /** Whether the expression reads nothing but these variables. */
  public static boolean readsOnly(Expression expression, Set<Variable> allowed) {
    return allowed.containsAll(variables(expression));
  }

  public static Expression substitute(
      Expression expression, Map<Variable, ? extends Expression> replacements) {
    return switch (expression) {
      case Variable variable -> {
        Expression replacement = replacements.get(variable);
        yield replacement == null ? variable : replacement;
      }
      case Literal literal -> literal;
      case InList in -> new InList(substitute(in.value(), replacements), in.constants());
      case Call call ->
          new Call(
              call.function(),
              call.arguments().stream().map(each -> substitute(each, replacements)).toList(),
              call.type());
    };
  }

  /** False only if no row can make the expression raise an error. */
  public static boolean canFail(Expression expression) {
    return switch (expression) {
      case Variable _, Literal _ -> false;
      case InList in -> canFail(in.value());
      case Call call ->
          !(Operators.isComparison(call.function()) || NEVER_FAILING.contains(call.function()))
              || call.arguments().stream().anyMatch(Expressions::canFail);
    };
  }

  private static List<Expression> operands(Expression expression, String connective) {
    if (!isCall(expression, connective)) {
      return List.of(expression);
    }
    List<Expression> operands = new ArrayList<>();
    ((Call) expression).arguments().forEach(each -> operands.addAll(operands(each, connective)));
    return operands;
  }

  private static Expression connect(
      String connective, Collection<Expression> operands, Literal identity) {
    return switch (operands.size()) {
      case 0 -> identity;
      case 1 -> operands.iterator().next();
      default -> new Call(connective, List.copyOf(operands), DataType.BOOLEAN);
    };
  }
}
