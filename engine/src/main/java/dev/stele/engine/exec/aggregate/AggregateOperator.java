package dev.stele.engine.exec.aggregate;

import dev.stele.engine.exec.schedule.Execution;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.PerWorker;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.plan.physical.HashAggregate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Aggregates into a table for each worker, and merges the tables. */
public final class AggregateOperator implements Operator {
  /** Below this many groups to move, one worker merges faster than several can start. */
  private static final int PARALLEL_MERGE_GROUPS = 16_384;

  private final Execution execution;
  private final HashAggregate node;
  private final Operator input;

  public AggregateOperator(Execution execution, HashAggregate node, Operator input) {
    this.execution = execution;
    this.node = node;
    this.input = input;
  }

  @Override
  public boolean run(Scope scope, Sink sink) {
    PerWorker<GroupTable> tables = execution.perWorker(_ -> newTable());
    input.run(
        scope,
        (worker, batch) -> {
          tables.get(worker).add(batch);
          return true;
        });
    List<GroupTable> parts = new ArrayList<>(tables.all());
    parts.sort(Comparator.comparingInt(GroupTable::size).reversed());
    long groupsToMove = parts.stream().skip(1).mapToLong(GroupTable::size).sum();
    // Partitioning moves every group, so it pays only when the largest part is a minority.
    boolean partitioned =
        groupsToMove >= PARALLEL_MERGE_GROUPS && groupsToMove > parts.getFirst().size();
    boolean more =
        partitioned ? mergeInPartitions(parts, scope, sink) : mergeIntoLargest(parts, scope, sink);
    parts.forEach(GroupTable::close);
    return more;
  }

  @Override
  public void prepareForBuckets(Scope scope) {
    input.prepareForBuckets(scope);
  }

  private boolean mergeIntoLargest(List<GroupTable> parts, Scope scope, Sink sink) {
    GroupTable merged = parts.isEmpty() ? newTable() : parts.getFirst();
    for (int i = 1; i < parts.size(); i++) {
      parts.get(i).seal();
      merged.merge(parts.get(i), 0, 1, scope.caller().scratch());
    }
    return emit(merged, scope, sink);
  }

  private boolean mergeInPartitions(List<GroupTable> parts, Scope scope, Sink sink) {
    parts.forEach(GroupTable::seal);
    int partitions = scope.parallelism();
    return scope.forEach(
        partitions,
        (worker, partition) -> {
          GroupTable merged = newTable();
          parts.forEach(part -> merged.merge(part, partition, partitions, worker.scratch()));
          return emit(merged, scope.on(worker), sink);
        });
  }

  private static boolean emit(GroupTable table, Scope scope, Sink sink) {
    try (table) {
      table.finish(scope.caller().scratch());
      return scope.emit(table.size(), table::results, sink);
    }
  }

  private GroupTable newTable() {
    return new GroupTable(node, execution.newReservation());
  }
}
