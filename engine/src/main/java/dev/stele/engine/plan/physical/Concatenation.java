package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Variable;
import java.util.List;

/** The rows of each input in turn. Their columns match the outputs by position. */
public record Concatenation(List<Variable> outputs, List<PhysicalPlan> inputs)
    implements PhysicalPlan {
  @Override
  public String describe() {
    return "Union all";
  }
}
