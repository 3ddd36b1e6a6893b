package dev.stele.engine.exec.join;

import dev.stele.api.expression.Expression;
import dev.stele.engine.exec.scan.RuntimeFilter;
import dev.stele.engine.exec.scan.RuntimeFilters;
import dev.stele.engine.exec.schedule.Execution;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.PerWorker;
import dev.stele.engine.exec.schedule.RowCollector;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.plan.physical.HashJoin;
import dev.stele.engine.plan.physical.JoinKey;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.RowBuffer;
import dev.stele.engine.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds a table from one input, hands its keys to the scans of the other as runtime filters, and
 * streams that other input past it. In a bucketed fragment a colocated join builds a table for each
 * bucket, and any other join builds one that the buckets share.
 */
public final class JoinOperator implements Operator {
  private final Execution execution;
  private final HashJoin node;
  private final Operator probe;
  private final Operator build;
  private final RuntimeFilters runtimeFilters;
  private final PerWorker<JoinExpressions> expressions;
  private @Nullable JoinTable sharedTable;

  public JoinOperator(
      Execution execution,
      HashJoin node,
      Operator probe,
      Operator build,
      RuntimeFilters runtimeFilters) {
    this.execution = execution;
    this.node = node;
    this.probe = probe;
    this.build = build;
    this.runtimeFilters = runtimeFilters;
    this.expressions = execution.perWorker(_ -> JoinExpressions.compile(node));
  }

  @Override
  public void prepareForBuckets(Scope scope) {
    if (node.colocated()) {
      build.prepareForBuckets(scope);
    } else {
      sharedTable = buildTable(scope, execution.newReservation());
    }
    probe.prepareForBuckets(scope);
  }

  @Override
  public boolean run(Scope scope, Sink sink) {
    if (sharedTable != null) {
      return probeTable(sharedTable, scope, sink);
    }
    try (MemoryReservation reservation = execution.newReservation()) {
      return probeTable(buildTable(scope, reservation), scope, sink);
    } finally {
      node.keys()
          .forEach(key -> key.filterId().ifPresent(id -> runtimeFilters.withdraw(scope, id)));
    }
  }

  private JoinTable buildTable(Scope scope, MemoryReservation reservation) {
    List<Expression> stored = JoinExpressions.storedColumns(node);
    RowCollector collector =
        new RowCollector(execution, stored.stream().map(Expression::type).toList(), reservation);
    build.run(
        scope.forBuildSide(),
        (worker, batch) ->
            collector.accept(worker, expressions.get(worker).buildColumns().project(batch)));
    RowBuffer rows = collector.finish();
    List<Vector> columns = rows.columns();
    JoinTable table =
        new JoinTable(
            node,
            rows.size(),
            node.keys().stream().map(key -> columns.get(stored.indexOf(key.build()))).toList(),
            columns.subList(0, node.payload().size()),
            scope.caller().scratch());
    reservation.grow(table.indexBytes());
    for (int i = 0; i < node.keys().size(); i++) {
      JoinKey key = node.keys().get(i);
      RuntimeFilter filter =
          new RuntimeFilter(table.key(i), key.build().type(), table.bitmap(), reservation);
      key.filterId().ifPresent(id -> runtimeFilters.publish(scope, id, filter));
    }
    return table;
  }

  private boolean probeTable(JoinTable table, Scope scope, Sink sink) {
    HashJoin.Mode mode = node.mode();
    if (table.rowCount() == 0 && !mode.keepsUnmatchedProbeRows()) {
      return true;
    }
    boolean[] matched = mode.tracksBuildRows() ? new boolean[table.rowCount()] : null;
    PerWorker<Probe> probes =
        execution.perWorker(
            worker -> new Probe(node, table, expressions.get(worker), matched, worker, sink));
    if (!probe.run(scope, (worker, batch) -> probes.get(worker).accept(batch))) {
      return false;
    }
    if (matched == null) {
      return true;
    }
    NullRow padding = new NullRow(mode.outputsPairs() ? node.probe().outputs() : List.of());
    return scope.emit(
        table.rowCount(),
        (from, size, scratch) -> {
          int[] rows = scratch.ints();
          int count =
              Probe.rowsWhere(matched, from, from + size, mode == HashJoin.Mode.BUILD_SEMI, rows);
          return padding
              .batch(count, scratch)
              .concat(Batch.gathering(table.payload(), rows, count, scratch));
        },
        sink);
  }
}
