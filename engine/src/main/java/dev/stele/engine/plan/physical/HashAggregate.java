package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Variable;
import dev.stele.api.plan.AggregateCall;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Groups rows, and outputs the keys and then the calls' results.
 *
 * @param states the running values of the calls that are not DISTINCT, as they pass from a partial
 *     step to the final one; none for a whole aggregate
 */
public record HashAggregate(
    PhysicalPlan input,
    List<Variable> keys,
    List<AggregateCall> calls,
    Step step,
    List<Variable> states,
    double estimatedRows)
    implements PhysicalPlan {
  /** How much of the aggregation a node does. */
  public enum Step {
    WHOLE,
    /** Outputs the states in place of the results. */
    PARTIAL,
    /** Merges states, and reads only the arguments of DISTINCT calls. */
    FINAL
  }

  /** Does all of the work in one step. */
  public static HashAggregate whole(
      PhysicalPlan input, List<Variable> keys, List<AggregateCall> calls, double estimatedRows) {
    return new HashAggregate(input, keys, calls, Step.WHOLE, List.of(), estimatedRows);
  }

  @Override
  public List<Variable> outputs() {
    Stream<Variable> values =
        step == Step.PARTIAL ? states.stream() : calls.stream().map(AggregateCall::output);
    return Stream.concat(keys.stream(), values).toList();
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
    return step == Step.WHOLE && below.keepsTogether(keys) ? below : Bucketing.NONE;
  }

  @Override
  public String describe() {
    String manner =
        switch (step) {
          case WHOLE -> colocated() ? " colocated" : "";
          case PARTIAL -> " partial";
          case FINAL -> " final";
        };
    return String.format(
        Locale.ROOT,
        "Aggregate%s%s%s estimate=%.0f",
        manner,
        calls.isEmpty() ? "" : " " + Explain.list(calls),
        keys.isEmpty() ? "" : " by " + Explain.list(keys),
        estimatedRows);
  }
}
