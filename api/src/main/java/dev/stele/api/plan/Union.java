package dev.stele.api.plan;

import dev.stele.api.expression.Variable;
import java.util.List;

/** UNION ALL. Each input's columns match the outputs, which are new, by position and type. */
public record Union(List<Variable> outputs, List<Plan> inputs) implements Plan {
  public Union {
    outputs = List.copyOf(outputs);
    inputs = List.copyOf(inputs);
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return new Union(outputs, inputs);
  }
}
