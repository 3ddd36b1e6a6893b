package dev.stele.engine.sql.subquery;

import dev.stele.api.expression.Expression;
import dev.stele.api.plan.Plan;

/** A subquery in an expression. Its plan may use variables of the queries around it. */
public sealed interface Subquery {
  Plan plan();

  /** The value in the plan's one column and at most one row. */
  record Scalar(Plan plan) implements Subquery {}

  /**
   * The three-valued OR of a test over the plan's rows: IN or ANY, and EXISTS if the test is TRUE.
   */
  record Any(Plan plan, Expression test) implements Subquery {}
}
