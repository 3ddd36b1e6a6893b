package dev.stele.api.plan;

import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Variable;
import java.util.List;

/** Constant rows, whose literals have the types of the outputs. There may be no rows or columns. */
public record Values(List<Variable> outputs, List<List<Literal>> rows) implements Plan {
  public Values {
    outputs = List.copyOf(outputs);
    rows = List.copyOf(rows);
  }

  @Override
  public List<Plan> inputs() {
    return List.of();
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return this;
  }
}
