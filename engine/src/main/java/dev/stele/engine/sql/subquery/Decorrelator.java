package dev.stele.engine.sql.subquery;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Aggregate;
import dev.stele.api.plan.AggregateCall;
import dev.stele.api.plan.Filter;
import dev.stele.api.plan.Join;
import dev.stele.api.plan.JoinKind;
import dev.stele.api.plan.Limit;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Project;
import dev.stele.api.plan.Sort;
import dev.stele.api.plan.Values;
import dev.stele.api.type.DataType;
import dev.stele.engine.expression.ExpressionCompiler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Joins one subquery to the rows of the query around it. Where it can, it lifts the correlated
 * predicates out of the subquery into the join's condition; otherwise it evaluates the subquery
 * once for each distinct value of the outer columns. Variables of queries further out stay as they
 * are, for those queries to deal with.
 */
public final class Decorrelator {
  /**
   * The outer rows, each exactly once, with more columns.
   *
   * @param value the subquery's value for a row of the plan
   */
  public record Joined(Plan plan, Expression value) {}

  private final Variables variables;
  private final Plan outer;
  private final Correlation correlation;

  private Decorrelator(Variables variables, Plan outer) {
    this.variables = variables;
    this.outer = outer;
    correlation = new Correlation(Set.copyOf(outer.outputs()));
  }

  public static Joined join(Plan outer, Subquery subquery, Variables variables) {
    Decorrelator decorrelator = new Decorrelator(variables, outer);
    return switch (subquery) {
      case Subquery.Any(Plan plan, Expression test) -> decorrelator.any(plan, test);
      case Subquery.Scalar(Plan plan) -> decorrelator.scalar(plan);
    };
  }

  private Joined any(Plan plan, Expression test) {
    if (plan instanceof Sort sort) {
      return any(sort.input(), test);
    }
    if (plan instanceof Project project && correlation.reaches(project)) {
      return any(project.input(), inline(test, project));
    }
    if (plan instanceof Limit limit && test.equals(Literal.TRUE) && keepsFirstRow(limit)) {
      return any(limit.input(), test);
    }
    Uncorrelated inner = uncorrelated(plan);
    List<Expression> conjuncts = new ArrayList<>();
    inner.predicates().forEach(predicate -> conjuncts.add(neverNull(predicate)));
    conjuncts.addAll(Expressions.conjuncts(test));
    Variable mark = variables.create("mark", DataType.BOOLEAN);
    return new Joined(
        new Join(JoinKind.MARK, outer, inner.plan(), Expressions.and(conjuncts), mark), mark);
  }

  private Joined scalar(Plan plan) {
    Variable column = plan.outputs().getFirst();
    if (isOneRowToInline(plan)) {
      return oneRow(plan, column);
    }
    Variable value = variables.like(column);
    if (plan instanceof Limit(Plan input, long offset, long count)
        && offset == 0
        && count == 1
        && !isOrdered(input)
        && correlation.reaches(input)) {
      return oneRow(reduce(input, AggregateCall.ANY_VALUE, value), value);
    }
    return oneRow(reduce(plan, AggregateCall.SINGLE_VALUE, value), value);
  }

  /**
   * What lies above the plan's one row is computed after the join, so that it also applies to the
   * outer rows that match nothing, whose count is 0.
   */
  private Joined oneRow(Plan plan, Expression value) {
    return switch (plan) {
      case Project project -> oneRow(project.input(), inline(value, project));
      case Filter(Plan input, Expression predicate) ->
          oneRow(
              input,
              new Call(
                  Operators.CASE,
                  List.of(predicate, value, Literal.nullOf(value.type())),
                  value.type()));
      case Values _ -> new Joined(outer, value);
      case Aggregate aggregate -> aggregate(aggregate, value);
      default -> oneRow(plan.inputs().getFirst(), value);
    };
  }

  private Joined aggregate(Aggregate aggregate, Expression value) {
    if (!correlation.reaches(aggregate)) {
      return new Joined(Join.of(JoinKind.INNER, outer, aggregate, Literal.TRUE), value);
    }
    // Lifting computes groups that no outer row asks for, and a second row there is no error.
    boolean failsOnSecondRow =
        aggregate.calls().stream()
            .anyMatch(call -> call.function().equals(AggregateCall.SINGLE_VALUE));
    Uncorrelated groups =
        failsOnSecondRow ? null : new PredicateLifter(correlation, variables).groups(aggregate);
    if (groups == null) {
      groups = domainJoin(aggregate).groups(aggregate);
    }
    Map<Variable, Expression> counts = new HashMap<>();
    for (AggregateCall call : aggregate.calls()) {
      counts.put(call.output(), DomainJoin.valueWhenUnmatched(call, call.output()));
    }
    return new Joined(
        Join.of(JoinKind.LEFT, outer, groups.plan(), Expressions.and(groups.predicates())),
        Expressions.substitute(value, counts));
  }

  private Uncorrelated uncorrelated(Plan plan) {
    Uncorrelated lifted = new PredicateLifter(correlation, variables).lift(plan);
    return lifted != null ? lifted : domainJoin(plan).rows(plan);
  }

  private DomainJoin domainJoin(Plan plan) {
    return new DomainJoin(
        correlation, new Domain(outer, correlation.usedBy(plan), variables), variables);
  }

  private static Aggregate reduce(Plan plan, String function, Variable output) {
    return new Aggregate(
        plan, List.of(), List.of(new AggregateCall(output, function, plan.outputs(), false)));
  }

  /** Whether the plan has at most one row, from expressions that may be computed more than once. */
  private static boolean isOneRowToInline(Plan plan) {
    return switch (plan) {
      case Aggregate aggregate -> aggregate.keys().isEmpty();
      case Values values -> values.outputs().isEmpty() && values.rows().size() == 1;
      case Project _, Filter _, Sort _ ->
          Correlation.expressions(plan).stream().allMatch(ExpressionCompiler::isDeterministic)
              && isOneRowToInline(plan.inputs().getFirst());
      case Limit limit -> keepsFirstRow(limit) && isOneRowToInline(limit.input());
      default -> false;
    };
  }

  private static boolean keepsFirstRow(Limit limit) {
    return limit.offset() == 0 && limit.count() > 0;
  }

  private static boolean isOrdered(Plan plan) {
    return switch (plan) {
      case Project _, Filter _, Limit _ -> isOrdered(plan.inputs().getFirst());
      default -> plan instanceof Sort;
    };
  }

  private static Expression inline(Expression expression, Project project) {
    Map<Variable, Expression> definitions = new HashMap<>();
    for (int i = 0; i < project.outputs().size(); i++) {
      definitions.put(project.outputs().get(i), project.expressions().get(i));
    }
    return Expressions.substitute(expression, definitions);
  }

  private static Expression neverNull(Expression predicate) {
    return predicate instanceof Call call && call.function().equals(Operators.NULL_SAFE_EQUAL)
        ? predicate
        : Call.predicate(Operators.IS_TRUE, predicate);
  }
}
