package dev.stele.engine.exec;

import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.vector.Batch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Passes the rows from {@code offset} up to {@code end}, and then stops its input. */
record LimitOperator(Operator input, long offset, long end) implements Operator {
  @Override
  public boolean run(Scope scope, Sink sink) {
    AtomicLong seen = new AtomicLong();
    AtomicBoolean refused = new AtomicBoolean();
    input.run(
        scope,
        (worker, batch) -> {
          long first = seen.getAndAdd(batch.size());
          int from = Math.clamp(offset - first, 0, batch.size());
          int to = Math.clamp(end - first, 0, batch.size());
          int[] rows = batch.scratch().ints();
          System.arraycopy(Batch.allRows(), from, rows, 0, to - from);
          if (from < to && !sink.accept(worker, batch.filter(rows, to - from))) {
            refused.set(true);
          }
          return !refused.get() && first + batch.size() < end;
        });
    return !refused.get();
  }
}
