package dev.stele.engine.exec.sort;

import dev.stele.api.expression.Literal;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.PerWorker;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.exec.schedule.Worker;
import dev.stele.engine.exec.spill.Spiller;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.plan.physical.TopN;
import dev.stele.engine.vector.Batch;
import java.util.List;
import java.util.function.Consumer;

/** Sorts its input, and pushes the first rows in order from one worker. */
public final class SortOperator implements Operator {
  private final Spiller spiller;
  private final TopN node;
  private final Operator input;
  private final Consumer<Literal> cutoff;

  /**
   * Sorts what an operator pushes.
   *
   * @param cutoff is told the first key of the last row within the limit, whenever that improves
   */
  public SortOperator(Spiller spiller, TopN node, Operator input, Consumer<Literal> cutoff) {
    this.cutoff = cutoff;
    this.spiller = spiller;
    this.node = node;
    this.input = input;
  }

  @Override
  public boolean run(Scope scope, Sink sink) {
    int[] columns = node.outputs().stream().mapToInt(node.input().outputs()::indexOf).toArray();
    PerWorker<SortBuffer> buffers =
        spiller.execution().perWorker(_ -> new SortBuffer(node, spiller.newReservation(), cutoff));
    try (SortedRuns runs = new SortedRuns(spiller, node)) {
      input.run(
          scope,
          (worker, batch) -> {
            SortBuffer buffer = buffers.get(worker);
            buffer.add(batch.project(columns), worker);
            if (!spiller.keeps(buffer.reservation(), buffer.neededBytes(), 0)) {
              buffers.forget(worker);
              runs.add(buffer, worker);
            }
            return true;
          });
      List<SortBuffer> parts = buffers.drain();
      if (runs.isEmpty() && (parts.size() < 2 || haveRoomToJoin(parts))) {
        return parts.isEmpty() || sortInMemory(parts, scope.caller(), sink);
      }
      scope.forEach(
          parts.size(),
          (worker, part) -> {
            runs.add(parts.get(part), worker);
            return true;
          });
      parts.clear();
      return runs.merge(scope.caller(), sink);
    }
  }

  private boolean haveRoomToJoin(List<SortBuffer> parts) {
    try (MemoryReservation room = spiller.newReservation()) {
      return room.tryKeep(parts.stream().skip(1).mapToLong(SortBuffer::neededBytes).sum());
    }
  }

  private static boolean sortInMemory(List<SortBuffer> parts, Worker worker, Sink sink) {
    try (SortBuffer all = parts.removeFirst()) {
      while (!parts.isEmpty()) {
        all.takeOver(parts.removeFirst());
      }
      return all.emit(worker, Batch.MAX_ROWS, sink);
    }
  }
}
