package dev.stele.engine.exec.sort;

import dev.stele.engine.exec.schedule.Execution;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.PerWorker;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.plan.physical.TopN;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Vector;
import java.util.List;

/** Sorts its input, and pushes the first rows in order from one worker. */
public final class SortOperator implements Operator {
  private final Execution execution;
  private final TopN node;
  private final Operator input;

  public SortOperator(Execution execution, TopN node, Operator input) {
    this.execution = execution;
    this.node = node;
    this.input = input;
  }

  @Override
  public boolean run(Scope scope, Sink sink) {
    int[] columns = node.outputs().stream().mapToInt(node.input().outputs()::indexOf).toArray();
    PerWorker<SortBuffer> buffers =
        execution.perWorker(_ -> new SortBuffer(node, execution.newReservation()));
    input.run(
        scope,
        (worker, batch) -> {
          buffers.get(worker).add(batch.project(columns));
          return true;
        });
    List<SortBuffer> parts = buffers.all();
    if (parts.isEmpty()) {
      return true;
    }
    try (SortBuffer all = parts.removeFirst()) {
      parts.forEach(all::takeOver);
      int[] order = all.order();
      List<Vector> values = all.columns();
      return scope
          .on(scope.caller())
          .emit(
              (int) Math.min(order.length, node.limit()),
              (from, count, scratch) -> {
                int[] rows = scratch.ints();
                System.arraycopy(order, from, rows, 0, count);
                return Batch.gathering(values, rows, count, scratch);
              },
              sink);
    }
  }
}
