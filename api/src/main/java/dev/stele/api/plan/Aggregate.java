package dev.stele.api.plan;

import dev.stele.api.expression.Variable;
import java.util.ArrayList;
import java.util.List;

/**
 * Groups rows by the keys, and outputs the keys and then the calls' results. With no keys it
 * produces exactly one row.
 */
public record Aggregate(Plan input, List<Variable> keys, List<AggregateCall> calls)
    implements Plan {
  public Aggregate {
    keys = List.copyOf(keys);
    calls = List.copyOf(calls);
  }

  @Override
  public List<Variable> outputs() {
    List<Variable> outputs = new ArrayList<>(keys);
    calls.forEach(call -> outputs.add(call.output()));
    return outputs;
  }

  @Override
  public List<Plan> inputs() {
    return List.of(input);
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return new Aggregate(inputs.get(0), keys, calls);
  }
}
