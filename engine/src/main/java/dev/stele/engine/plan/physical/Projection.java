package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Variable;
import java.util.List;

/** Computes each output from the expression at the same position. */
public record Projection(PhysicalPlan input, List<Variable> outputs, List<Expression> expressions)
    implements PhysicalPlan {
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
    return "Project " + Explain.list(expressions);
  }
}
