package dev.stele.engine.exec;

import dev.stele.api.expression.Literal;
import dev.stele.api.plan.Sort;
import dev.stele.engine.exec.aggregate.AggregateOperator;
import dev.stele.engine.exec.exchange.Backends;
import dev.stele.engine.exec.exchange.GatherOperator;
import dev.stele.engine.exec.exchange.OperatorFactory;
import dev.stele.engine.exec.join.JoinOperator;
import dev.stele.engine.exec.scan.Cutoff;
import dev.stele.engine.exec.scan.RuntimeFilters;
import dev.stele.engine.exec.scan.ScanOperator;
import dev.stele.engine.exec.scan.ScanReport;
import dev.stele.engine.exec.schedule.Execution;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.sort.SortOperator;
import dev.stele.engine.exec.spill.SpillFolder;
import dev.stele.engine.exec.spill.Spiller;
import dev.stele.engine.exec.window.WindowOperator;
import dev.stele.engine.plan.physical.Broadcast;
import dev.stele.engine.plan.physical.Concatenation;
import dev.stele.engine.plan.physical.ConstantRows;
import dev.stele.engine.plan.physical.Expansion;
import dev.stele.engine.plan.physical.Explain;
import dev.stele.engine.plan.physical.Gather;
import dev.stele.engine.plan.physical.HashAggregate;
import dev.stele.engine.plan.physical.HashJoin;
import dev.stele.engine.plan.physical.PhysicalPlan;
import dev.stele.engine.plan.physical.Projection;
import dev.stele.engine.plan.physical.Rollup;
import dev.stele.engine.plan.physical.RowLimit;
import dev.stele.engine.plan.physical.Selection;
import dev.stele.engine.plan.physical.TableScan;
import dev.stele.engine.plan.physical.TopN;
import dev.stele.engine.plan.physical.Twins;
import dev.stele.engine.plan.physical.Windowing;
import dev.stele.engine.plan.prune.Tablet;
import dev.stele.engine.settings.QueryOptions;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes the operators for one execution of a plan, and reports on them afterwards. */
final class OperatorTree implements OperatorFactory, Explain.Measurements {
  private final Execution execution;
  private final SpillFolder spills;
  private final Predicate<Tablet> tablets;
  private final @Nullable Backends backends;
  private final boolean metered;
  private final RuntimeFilters runtimeFilters;
  private final IdentityHashMap<PhysicalPlan, MeteredOperator> meters = new IdentityHashMap<>();
  private final IdentityHashMap<PhysicalPlan, ScanReport> scans = new IdentityHashMap<>();
  private final IdentityHashMap<PhysicalPlan, UnaryOperator<Operator>> shared =
      new IdentityHashMap<>();
  private final IdentityHashMap<PhysicalPlan, GatherOperator> gathers = new IdentityHashMap<>();
  private final IdentityHashMap<PhysicalPlan, Spiller> spillers = new IdentityHashMap<>();
  private final IdentityHashMap<PhysicalPlan, Cutoff> cutoffs = new IdentityHashMap<>();
  private final IdentityHashMap<PhysicalPlan, Operator> substitutes = new IdentityHashMap<>();

  /**
   * Starts with no operators.
   *
   * @param backends null if the plan has no gather
   */
  OperatorTree(
      Execution execution,
      SpillFolder spills,
      Predicate<Tablet> tablets,
      @Nullable Backends backends,
      boolean metered) {
    this.backends = backends;
    this.execution = execution;
    this.spills = spills;
    this.tablets = tablets;
    this.metered = metered;
    this.runtimeFilters = new RuntimeFilters(execution);
  }

  Operator build(PhysicalPlan root, QueryOptions options) {
    for (Twins.Family twins : options.sharedResults() ? Twins.in(root) : List.<Twins.Family>of()) {
      PhysicalPlan first = twins.members().getFirst();
      SharedResult result = new SharedResult(spiller(first), first.outputs());
      twins.members().forEach(twin -> shared.put(twin, result::readerInPlaceOf));
      twins.whole().forEach(twin -> shared.put(twin, result::replacing));
    }
    foresee(root);
    return build(root, false);
  }

  @Override
  public void foresee(PhysicalPlan root) {
    if (root instanceof TopN top) {
      TableScan scan = top.prunedScan();
      if (scan != null) {
        Sort.Key key = top.keys().getFirst();
        cutoffs.putIfAbsent(scan, new Cutoff(scan.scan().columnId(key.variable()), key));
      }
    }
    root.inputs().forEach(this::foresee);
  }

  @Override
  public String summary(PhysicalPlan node) {
    MeteredOperator meter = meters.get(node);
    return meter == null ? "" : meter.summary();
  }

  @Override
  public List<String> details(PhysicalPlan node) {
    ScanReport report = scans.get(node);
    GatherOperator gather = gathers.get(node);
    return report != null
        ? report.lines()
        : gather != null ? gather.report() : spiller(node).report();
  }

  @Override
  public Execution execution() {
    return execution;
  }

  @Override
  public RuntimeFilters runtimeFilters() {
    return runtimeFilters;
  }

  @Override
  public boolean isMetered() {
    return metered;
  }

  @Override
  public synchronized Spiller spiller(PhysicalPlan node) {
    return spillers.computeIfAbsent(node, _ -> new Spiller(execution, spills));
  }

  @Override
  public void substitute(PhysicalPlan node, Operator operator) {
    substitutes.put(node, operator);
  }

  @Override
  public Measurement measurement(PhysicalPlan node) {
    MeteredOperator meter = Objects.requireNonNull(meters.get(node));
    ScanReport report = scans.get(node);
    return new Measurement(
        meter.rows(),
        meter.nanos(),
        spiller(node).spilled(),
        report == null ? null : report.counts());
  }

  @Override
  public void add(PhysicalPlan node, Measurement elsewhere) {
    Objects.requireNonNull(meters.get(node)).add(elsewhere.rows(), elsewhere.nanos());
    spiller(node).count(elsewhere.spilled());
    ScanReport.Counts counts = elsewhere.scan();
    if (counts != null) {
      Objects.requireNonNull(scans.get(node)).add(counts);
    }
  }

  /** The topmost colocated node of a subtree that is not yet in units runs bucket by bucket. */
  @Override
  public Operator build(PhysicalPlan node, boolean inUnits) {
    Operator substitute = substitutes.get(node);
    if (substitute != null) {
      return substitute;
    }
    Operator operator = operator(node, inUnits || node.colocated());
    if (node.colocated() && !inUnits) {
      Operator bucketed = operator;
      int buckets = node.inputs().getFirst().bucketing().buckets();
      operator =
          (scope, sink) -> {
            bucketed.prepareForBuckets(scope);
            return scope.forEach(
                buckets, (worker, bucket) -> bucketed.run(scope.ofBucket(bucket, worker), sink));
          };
    }
    UnaryOperator<Operator> sharing = shared.get(node);
    if (sharing != null && !inUnits) {
      operator = sharing.apply(operator);
    }
    if (!metered) {
      return operator;
    }
    MeteredOperator meter = new MeteredOperator(operator);
    meters.put(node, meter);
    return meter;
  }

  private Operator operator(PhysicalPlan plan, boolean inUnits) {
    return switch (plan) {
      case TableScan node -> {
        ScanOperator scan =
            new ScanOperator(execution, node, tablets, runtimeFilters, cutoffs.get(node));
        scans.put(node, scan.report());
        yield scan;
      }
      case ConstantRows node -> new ValuesOperator(node.values());
      case Selection node ->
          StreamOperator.filtering(execution, node, build(node.input(), inUnits));
      case Projection node ->
          StreamOperator.projecting(execution, node, build(node.input(), inUnits));
      case Expansion node -> new UnnestOperator(node, build(node.input(), inUnits));
      case HashJoin node ->
          new JoinOperator(
              spiller(node),
              node,
              build(node.probe(), inUnits),
              build(node.build(), node.colocated()),
              runtimeFilters);
      case HashAggregate node ->
          new AggregateOperator(spiller(node), node, build(node.input(), inUnits));
      case Rollup node -> new RollupOperator(spiller(node), node, build(node.input(), false));
      case Windowing node -> new WindowOperator(spiller(node), node, build(node.input(), false));
      case TopN node -> {
        Cutoff known = cutoffs.get(node.prunedScan());
        Consumer<Literal> cutoff = known == null ? _ -> {} : known::offer;
        yield new SortOperator(spiller(node), node, build(node.input(), false), cutoff);
      }
      case RowLimit node ->
          new LimitOperator(build(node.input(), false), node.offset(), node.end());
      case Concatenation node -> {
        List<Operator> inputs = node.inputs().stream().map(input -> build(input, false)).toList();
        yield (scope, sink) -> inputs.stream().allMatch(input -> input.run(scope, sink));
      }
      case Gather node -> {
        GatherOperator gather = new GatherOperator(node, this, Objects.requireNonNull(backends));
        gathers.put(node, gather);
        yield gather;
      }
      case Broadcast _ -> throw new IllegalStateException("A broadcast is part of a fragment");
    };
  }
}
