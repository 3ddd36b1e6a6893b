package dev.stele.engine.plan.group;

import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Aggregate;
import dev.stele.api.plan.AggregateCall;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.aggregate.StateCalls;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * An aggregate with DISTINCT calls, as two without: the first also groups by the calls' arguments,
 * and the second aggregates those groups. The first can then run bucket by bucket.
 *
 * @param keys those of the first
 * @param first its calls, which give the running values of the calls that were not DISTINCT
 * @param second the calls of the second, which has the original's keys and outputs
 */
public record DistinctValues(
    List<Variable> keys, List<AggregateCall> first, List<AggregateCall> second) {
  /** These have small running values, of which one for each distinct value costs little. */
  private static final Set<String> LIGHT =
      Set.of(
          AggregateCall.COUNT,
          AggregateCall.SUM,
          AggregateCall.AVG,
          AggregateCall.MIN,
          AggregateCall.MAX);

  /**
   * Empty unless there are DISTINCT calls, all with the same arguments, and all calls are light.
   */
  public static Optional<DistinctValues> of(
      Aggregate aggregate, BiFunction<String, DataType, Variable> newVariable) {
    List<AggregateCall> calls = aggregate.calls();
    List<List<Variable>> arguments =
        calls.stream()
            .filter(AggregateCall::distinct)
            .map(AggregateCall::arguments)
            .distinct()
            .toList();
    if (arguments.size() != 1
        || !calls.stream().allMatch(call -> LIGHT.contains(call.function()))) {
      return Optional.empty();
    }
    List<AggregateCall> first = new ArrayList<>();
    List<AggregateCall> second = new ArrayList<>();
    for (AggregateCall call : calls) {
      if (call.distinct()) {
        second.add(new AggregateCall(call.output(), call.function(), call.arguments(), false));
        continue;
      }
      List<DataType> types = call.arguments().stream().map(Variable::type).toList();
      List<Variable> states = new ArrayList<>();
      for (String kind : StateCalls.kinds(call.function(), types)) {
        states.add(newVariable.apply("state", StateCalls.type(kind, types)));
        first.add(StateCalls.giving(states.getLast(), kind, call.arguments()));
      }
      second.add(StateCalls.merging(call.output(), call.function(), call.arguments(), states));
    }
    List<Variable> keys =
        Stream.concat(aggregate.keys().stream(), arguments.getFirst().stream()).distinct().toList();
    return Optional.of(new DistinctValues(keys, first, second));
  }
}
