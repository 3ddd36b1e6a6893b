package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Variable;
import dev.stele.api.plan.AggregateCall;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Groups rows, and outputs the keys and then the calls' results. */
public record HashAggregate(
    PhysicalPlan input, List<Variable> keys, List<AggregateCall> calls, double estimatedRows)
    implements PhysicalPlan {
  @Override
  public List<Variable> outputs() {
    return Stream.concat(keys.stream(), calls.stream().map(AggregateCall::output)).toList();
  }

  @Override
  public List<PhysicalPlan> inputs() {
    return List.of(input);
  }

  @Override
  public boolean colocated() {
    return bucketing().buckets() > 0;
  }

  @Override
  public Bucketing bucketing() {
    Bucketing below = input.bucketing();
    return below.keepsTogether(keys) ? below : Bucketing.NONE;
  }

  @Override
  public String describe() {
    return String.format(
        Locale.ROOT,
        "Aggregate%s%s%s estimate=%.0f",
        colocated() ? " colocated" : "",
        calls.isEmpty() ? "" : " " + Explain.list(calls),
        keys.isEmpty() ? "" : " by " + Explain.list(keys),
        estimatedRows);
  }
}
