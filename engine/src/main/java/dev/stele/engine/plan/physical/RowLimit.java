package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Variable;
import java.util.List;

/** The rows from position {@code offset} up to, and without, position {@code end}. */
public record RowLimit(PhysicalPlan input, long offset, long end) implements PhysicalPlan {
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
    return "Limit"
        + (end == Long.MAX_VALUE ? "" : " " + (end - offset))
        + (offset == 0 ? "" : " offset " + offset);
  }
}
