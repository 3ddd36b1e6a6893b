package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Values;
import java.util.List;

/** Rows that the plan itself holds. */
public record ConstantRows(Values values) implements PhysicalPlan {
  @Override
  public List<Variable> outputs() {
    return values.outputs();
  }

  @Override
  public List<PhysicalPlan> inputs() {
    return List.of();
  }

  @Override
  public String describe() {
    return "Values count=" + values.rows().size();
  }
}
