package dev.stele.api.plan;

import dev.stele.api.expression.Variable;
import java.util.List;

/** Skips {@code offset} rows and keeps the next {@code count}, which is Long.MAX_VALUE for all. */
public record Limit(Plan input, long offset, long count) implements Plan {
  public Limit {
    if (offset < 0 || count < 0) {
      throw new IllegalArgumentException("A limit and its offset cannot be negative");
    }
  }

  /** How many input rows can matter. */
  public long end() {
    return count > Long.MAX_VALUE - offset ? Long.MAX_VALUE : offset + count;
  }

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
    return new Limit(inputs.get(0), offset, count);
  }
}
