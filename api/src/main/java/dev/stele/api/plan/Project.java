package dev.stele.api.plan;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Variable;
import java.util.List;

/**
 * Computes each output from the expression at the same position. An output is a new variable,
 * unless its expression is that same variable passed through.
 */
public record Project(Plan input, List<Variable> outputs, List<Expression> expressions)
    implements Plan {
  public Project {
    outputs = List.copyOf(outputs);
    expressions = List.copyOf(expressions);
    if (outputs.size() != expressions.size()) {
      throw new IllegalArgumentException("A projection needs one expression for each output");
    }
  }

  /** Passes the given variables through and drops the rest. */
  public static Project of(Plan input, List<Variable> outputs) {
    return new Project(input, outputs, List.copyOf(outputs));
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return new Project(inputs.get(0), outputs, expressions);
  }
}
