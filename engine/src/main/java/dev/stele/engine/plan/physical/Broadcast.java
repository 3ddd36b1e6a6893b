package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Variable;
import java.util.List;

/** A leaf of a fragment: rows that the coordinator computes, and gives whole to every node. */
public record Broadcast(PhysicalPlan input) implements PhysicalPlan {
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
    return "Broadcast";
  }
}
