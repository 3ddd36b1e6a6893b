package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Variable;
import java.util.List;

/** The rows of a fragment, in no order. Its parts run on the nodes that hold the tablets. */
public record Gather(PhysicalPlan input) implements PhysicalPlan {
  @Override
  public List<Variable> outputs() {
    return input.outputs();
  }

  @Override
  public List<PhysicalPlan> inputs() {
    return List.of(input);
  }

  @Override
  public String describe() {
    return "Gather";
  }
}
