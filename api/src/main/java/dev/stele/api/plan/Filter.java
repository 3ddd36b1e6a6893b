package dev.stele.api.plan;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Variable;
import java.util.List;

/** Keeps the rows for which the predicate is TRUE. */
public record Filter(Plan input, Expression predicate) implements Plan {
  @Override
  public List<Variable> outputs() {
    return input.outputs();
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return new Filter(inputs.get(0), predicate);
  }
}
