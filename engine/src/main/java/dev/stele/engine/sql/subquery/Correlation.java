package dev.stele.engine.sql.subquery;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Filter;
import dev.stele.api.plan.Join;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Project;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The columns of an outer query, and where a subquery uses them. Only filters, projections and join
 * conditions can: the keys and arguments of other nodes are always columns of their input.
 */
public record Correlation(Set<Variable> outerColumns) {
  /** The outer columns that the plan uses. */
  List<Variable> usedBy(Plan plan) {
    return variablesIn(plan).stream().filter(outerColumns::contains).toList();
  }

  /** The variables in a plan's expressions, among which are all the outer columns it uses. */
  public static Set<Variable> variablesIn(Plan plan) {
    Set<Variable> used = new LinkedHashSet<>();
    collect(plan, used);
    return used;
  }

  boolean reaches(Plan plan) {
    return expressions(plan).stream().anyMatch(this::reaches)
        || plan.inputs().stream().anyMatch(this::reaches);
  }

  boolean reaches(Expression expression) {
    return !Collections.disjoint(outerColumns, Expressions.variables(expression));
  }

  static List<Expression> expressions(Plan node) {
    return switch (node) {
      case Filter filter -> List.of(filter.predicate());
      case Project project -> project.expressions();
      case Join join -> List.of(join.condition());
      default -> List.of();
    };
  }

  private static void collect(Plan plan, Set<Variable> used) {
    expressions(plan).forEach(expression -> used.addAll(Expressions.variables(expression)));
    plan.inputs().forEach(input -> collect(input, used));
  }
}
