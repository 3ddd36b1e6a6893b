package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Variable;
import java.util.List;

/** Keeps the rows for which the predicate is TRUE. */
public record Selection(PhysicalPlan input, Expression predicate) implements PhysicalPlan {
  @Override
  public List<Variable> outputs() {
    return input.outputs();
  }

  @Override
  public List<PhysicalPlan> inputs() {
    return List.of(input);
  }

  @Override
  public Bucketing bucketing() {
    return input.bucketing();
  }

  @Override
  public String describe() {
    return "Filter " + predicate;
  }
}
