package dev.stele.engine.plan.order;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.JoinKind;
import dev.stele.api.plan.Plan;
import dev.stele.engine.plan.rewrite.JoinCondition;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins in their chosen order. */
public sealed interface JoinTree {
  /** Every variable that the relations in the tree define. */
  Set<Variable> variables();

  /** An input that is not itself reordered with the others. */
  record Leaf(Plan plan, Set<Variable> variables) implements JoinTree {}

  /**
   * One join.
   *
   * @param buildsLeft whether the left side becomes the table, and the right is streamed past it
   * @param after a filter on the join's result
   */
  record Pair(
      JoinKind kind,
      JoinTree left,
      JoinTree right,
      boolean buildsLeft,
      JoinCondition condition,
      @Nullable Variable mark,
      Expression after,
      Set<Variable> variables,
      double rows)
      implements JoinTree {}
}
