package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Aggregate;
import dev.stele.api.plan.AggregateCall;
import dev.stele.api.plan.Filter;
import dev.stele.api.plan.GroupingSets;
import dev.stele.api.plan.Join;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Project;
import dev.stele.api.type.DataType;
import dev.stele.engine.plan.group.DistinctValues;
import dev.stele.engine.plan.group.EarlyGrouping;
import dev.stele.engine.plan.group.Pivots;
import dev.stele.engine.plan.stats.Estimator;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/** Plans aggregates and grouping sets, in one step or in several. */
final class AggregatePlanner {
  private static final double MANY_DISTINCT_VALUES = 1 << 17;

  private final BiFunction<Plan, Demand, PhysicalPlan> inputs;
  private final Estimator estimator;
  private final boolean rewrites;

  /** The aggregates of which only the first step is wanted, by the nodes that stand for them. */
  private final IdentityHashMap<Aggregate, Aggregate> firstSteps = new IdentityHashMap<>();

  /** Far below the ids of both the plan's variables and running values. */
  private int nextVariableId = Integer.MIN_VALUE;

  AggregatePlanner(
      BiFunction<Plan, Demand, PhysicalPlan> inputs, Estimator estimator, boolean rewrites) {
    this.inputs = inputs;
    this.estimator = estimator;
    this.rewrites = rewrites;
  }

  PhysicalPlan plan(Aggregate written, Demand demand) {
    Aggregate early = firstSteps.get(written);
    if (early != null) {
      return whole(early, demand).partial();
    }
    if (rewrites && written.calls().isEmpty() && isUnique(written.input(), written.keys())) {
      return inputs.apply(written.input(), demandOf(written.keys(), written, demand));
    }
    Aggregate aggregate =
        rewrites ? Pivots.rewrite(written, estimator, this::newVariable) : written;
    return groupedEarly(aggregate, demand)
        .map(
            input ->
                new HashAggregate(
                    input,
                    aggregate.keys(),
                    aggregate.calls(),
                    HashAggregate.Step.FINAL,
                    HashAggregate.statesOf(aggregate.calls()),
                    estimator.rows(aggregate)))
        .orElseGet(() -> withoutDistinct(aggregate, whole(aggregate, demand)));
  }

  PhysicalPlan plan(GroupingSets sets, Demand demand) {
    Demand below = demand.withFilters(demand.filtersOn(sets.spec().commonKeys()));
    Aggregate finest = sets.finest();
    return new Rollup(
        groupedEarly(finest, below).orElseGet(() -> whole(finest, below).partial()),
        sets.spec(),
        HashAggregate.statesOf(finest.calls()),
        estimator.rows(sets));
  }

  private HashAggregate whole(Aggregate aggregate, Demand demand) {
    List<Variable> read = new ArrayList<>(aggregate.keys());
    aggregate.calls().forEach(call -> read.addAll(call.arguments()));
    return HashAggregate.whole(
        inputs.apply(aggregate.input(), demandOf(read, aggregate, demand)),
        aggregate.keys(),
        aggregate.calls(),
        estimator.rows(aggregate));
  }

  /** Two aggregates in place of one with DISTINCT calls, where the first needs no serial merge. */
  private HashAggregate withoutDistinct(Aggregate aggregate, HashAggregate whole) {
    if (!rewrites || whole.colocated()) {
      return whole;
    }
    return DistinctValues.of(aggregate, this::newVariable)
        .flatMap(
            steps -> {
              double values = estimator.groups(steps.keys(), estimator.rows(aggregate.input()));
              HashAggregate first =
                  HashAggregate.whole(whole.input(), steps.keys(), steps.first(), values);
              return first.colocated() || values >= MANY_DISTINCT_VALUES
                  ? Optional.of(
                      HashAggregate.whole(
                          first, whole.keys(), steps.second(), whole.estimatedRows()))
                  : Optional.empty();
            })
        .orElse(whole);
  }

  /** What the aggregate's final step reads, if its first step is best done beneath some joins. */
  private Optional<PhysicalPlan> groupedEarly(Aggregate aggregate, Demand demand) {
    if (!rewrites) {
      return Optional.empty();
    }
    return EarlyGrouping.inputOf(aggregate, estimator, this::firstStepOf)
        .map(
            joined -> {
              List<Variable> read =
                  new ArrayList<>(
                      HashAggregate.keysOfFirstStep(aggregate.keys(), aggregate.calls()));
              read.addAll(HashAggregate.statesOf(aggregate.calls()));
              PhysicalPlan input = inputs.apply(joined, demandOf(read, aggregate, demand));
              return new Projection(input, read, List.copyOf(read));
            });
  }

  /** A node with the outputs of the aggregate's first step, for the joins to be planned around. */
  private Aggregate firstStepOf(Aggregate aggregate) {
    List<AggregateCall> states =
        HashAggregate.statesOf(aggregate.calls()).stream()
            .map(state -> new AggregateCall(state, state.name(), List.of(), false))
            .toList();
    Aggregate standIn = new Aggregate(aggregate.input(), aggregate.keys(), states);
    firstSteps.put(standIn, aggregate);
    return standIn;
  }

  private Variable newVariable(String name, DataType type) {
    return new Variable(nextVariableId++, name, type);
  }

  /** Whether a plan's rows are groups by some of these columns already. */
  private static boolean isUnique(Plan plan, List<Variable> columns) {
    return switch (plan) {
      case Aggregate below -> !below.keys().isEmpty() && columns.containsAll(below.keys());
      case Join join -> !join.kind().outputsRight() && isUnique(join.left(), columns);
      case Filter _, Project _ -> isUnique(plan.inputs().getFirst(), columns);
      default -> false;
    };
  }

  private static Demand demandOf(List<Variable> read, Aggregate aggregate, Demand above) {
    return Demand.of(read).withFilters(above.filtersOn(aggregate.keys()));
  }
}
