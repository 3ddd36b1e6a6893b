package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.expression.Variable;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What the nodes above want of a subplan.
 *
 * @param columns the variables that they read; it may name some that the subplan does not have
 * @param filters the runtime filters by which they will drop its rows anyway
 */
record Demand(Set<Variable> columns, List<RuntimeFilterUse> filters) {
  static Demand of(Collection<Variable> columns) {
    return new Demand(Set.copyOf(columns), List.of());
  }

  Demand reading(Collection<? extends Expression> expressions) {
    Set<Variable> more = new HashSet<>(columns);
    expressions.forEach(expression -> more.addAll(Expressions.variables(expression)));
    return new Demand(more, filters);
  }

  Demand withFilters(List<RuntimeFilterUse> others) {
    return new Demand(columns, others);
  }

  List<RuntimeFilterUse> filtersOn(Collection<Variable> variables) {
    return filters.stream().filter(use -> variables.contains(use.column())).toList();
  }
}
