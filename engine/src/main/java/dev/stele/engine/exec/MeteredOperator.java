package dev.stele.engine.exec;

import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import java.util.Locale;
import java.util.concurrent.atomic.LongAdder;

/** Counts an operator's rows, and the time that workers spend in it and not in its neighbours. */
final class MeteredOperator implements Operator {
  private final Operator operator;
  private final LongAdder rows = new LongAdder();
  private final LongAdder nanos = new LongAdder();

  MeteredOperator(Operator operator) {
    this.operator = operator;
  }

  @Override
  public boolean run(Scope scope, Sink sink) {
    LongAdder parent = scope.caller().chargeTo(nanos);
    boolean more =
        operator.run(
            scope,
            (worker, batch) -> {
              rows.add(batch.size());
              worker.chargeTo(parent);
              boolean accepted = sink.accept(worker, batch);
              worker.chargeTo(nanos);
              return accepted;
            });
    scope.caller().chargeTo(parent);
    return more;
  }

  @Override
  public void prepareForBuckets(Scope scope) {
    LongAdder parent = scope.caller().chargeTo(nanos);
    operator.prepareForBuckets(scope);
    scope.caller().chargeTo(parent);
  }

  long rows() {
    return rows.sum();
  }

  long nanos() {
    return nanos.sum();
  }

  /** Counts what a copy of the operator did on another node. */
  void add(long moreRows, long moreNanos) {
    rows.add(moreRows);
    nanos.add(moreNanos);
  }

  String summary() {
    return String.format(Locale.ROOT, "rows=%s time=%.2fms", rows, nanos.doubleValue() / 1e6);
  }
}
