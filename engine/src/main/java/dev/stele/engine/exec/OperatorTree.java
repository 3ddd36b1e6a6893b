package dev.stele.engine.exec;

import dev.stele.api.expression.Variable;
import dev.stele.api.type.DataType;
import dev.stele.engine.exec.aggregate.AggregateOperator;
import dev.stele.engine.exec.join.JoinOperator;
import dev.stele.engine.exec.scan.RuntimeFilters;
import dev.stele.engine.exec.scan.ScanOperator;
import dev.stele.engine.exec.scan.ScanReport;
import dev.stele.engine.exec.schedule.Execution;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.sort.SortOperator;
import dev.stele.engine.plan.physical.Concatenation;
import dev.stele.engine.plan.physical.ConstantRows;
import dev.stele.engine.plan.physical.Explain;
import dev.stele.engine.plan.physical.HashAggregate;
import dev.stele.engine.plan.physical.HashJoin;
import dev.stele.engine.plan.physical.PhysicalPlan;
import dev.stele.engine.plan.physical.Projection;
import dev.stele.engine.plan.physical.RowLimit;
import dev.stele.engine.plan.physical.Selection;
import dev.stele.engine.plan.physical.TableScan;
import dev.stele.engine.plan.physical.TopN;
import dev.stele.engine.plan.physical.Twins;
import dev.stele.engine.plan.prune.Tablet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;

/** Makes the operators for one execution of a plan, and reports on them afterwards. */
final class OperatorTree implements Explain.Measurements {
  private final Execution execution;
  private final Predicate<Tablet> tablets;
  private final boolean metered;
  private final RuntimeFilters runtimeFilters;
  private final IdentityHashMap<PhysicalPlan, MeteredOperator> meters = new IdentityHashMap<>();
  private final IdentityHashMap<PhysicalPlan, ScanReport> scans = new IdentityHashMap<>();
  private final IdentityHashMap<PhysicalPlan, SharedResult> shared = new IdentityHashMap<>();

  OperatorTree(Execution execution, Predicate<Tablet> tablets, boolean metered) {
    this.execution = execution;
    this.tablets = tablets;
    this.metered = metered;
    this.runtimeFilters = new RuntimeFilters(execution);
  }

  Operator build(PhysicalPlan root) {
    for (List<HashAggregate> twins : Twins.in(root)) {
      List<DataType> types = twins.getFirst().outputs().stream().map(Variable::type).toList();
      SharedResult result = new SharedResult(execution, types);
      twins.forEach(twin -> shared.put(twin, result));
    }
    return build(root, false);
  }

  @Override
  public String summary(PhysicalPlan node) {
    MeteredOperator meter = meters.get(node);
    return meter == null ? "" : meter.summary();
  }

  @Override
  public List<String> details(PhysicalPlan node) {
    ScanReport report = scans.get(node);
    return report == null ? List.of() : report.lines();
  }

  /**
   * Builds a subtree. The topmost colocated node starts a fragment that runs bucket by bucket.
   *
   * @param inBuckets whether the subtree is part of such a fragment already
   */
  private Operator build(PhysicalPlan node, boolean inBuckets) {
    Operator operator = operator(node, inBuckets || node.colocated());
    if (node.colocated() && !inBuckets) {
      Operator fragment = operator;
      int buckets = node.inputs().getFirst().bucketing().buckets();
      operator =
          (scope, sink) -> {
            fragment.prepareForBuckets(scope);
            return scope.forEach(
                buckets, (worker, bucket) -> fragment.run(scope.ofBucket(bucket, worker), sink));
          };
    }
    SharedResult result = shared.get(node);
    if (result != null && !inBuckets) {
      operator = result.replacing(operator);
    }
    if (!metered) {
      return operator;
    }
    MeteredOperator meter = new MeteredOperator(operator);
    meters.put(node, meter);
    return meter;
  }

  private Operator operator(PhysicalPlan plan, boolean inBuckets) {
    return switch (plan) {
      case TableScan node -> {
        ScanOperator scan = new ScanOperator(execution, node, tablets, runtimeFilters);
        scans.put(node, scan.report());
        yield scan;
      }
      case ConstantRows node -> new ValuesOperator(node.values());
      case Selection node ->
          StreamOperator.filtering(execution, node, build(node.input(), inBuckets));
      case Projection node ->
          StreamOperator.projecting(execution, node, build(node.input(), inBuckets));
      case HashJoin node ->
          new JoinOperator(
              execution,
              node,
              build(node.probe(), inBuckets),
              build(node.build(), node.colocated()),
              runtimeFilters);
      case HashAggregate node ->
          new AggregateOperator(execution, node, build(node.input(), inBuckets));
      case TopN node -> new SortOperator(execution, node, build(node.input(), false));
      case RowLimit node ->
          new LimitOperator(build(node.input(), false), node.offset(), node.end());
      case Concatenation node -> {
        List<Operator> inputs = node.inputs().stream().map(input -> build(input, false)).toList();
        yield (scope, sink) -> inputs.stream().allMatch(input -> input.run(scope, sink));
      }
    };
  }
}
