package dev.stele.engine.exec.exchange;

import dev.stele.api.expression.Variable;
import dev.stele.api.type.DataType;
import dev.stele.engine.exec.schedule.Execution;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.RowCollector;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.plan.physical.Broadcast;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.RowBuffer;
import dev.stele.engine.vector.Vector;
import java.util.List;

/** On the coordinator, pushes a broadcast side to its join, and keeps the rows for the backends. */
final class BroadcastOperator implements Operator {
  private final Execution execution;
  private final List<DataType> types;
  private final Operator input;
  private final MemoryReservation reservation;
  private RowBuffer rows;

  BroadcastOperator(Broadcast node, OperatorFactory operators) {
    this.execution = operators.execution();
    this.types = node.outputs().stream().map(Variable::type).toList();
    this.input = operators.build(node.input(), false);
    this.reservation = execution.newReservation();
    this.rows = new RowBuffer(types);
  }

  @Override
  public boolean run(Scope scope, Sink sink) {
    RowCollector collector = new RowCollector(execution, types, reservation);
    input.run(scope, collector);
    rows = collector.finish();
    return replay(scope, sink);
  }

  boolean replay(Scope scope, Sink sink) {
    List<Vector> columns = rows.columns();
    return scope.emit(
        rows.size(), (from, count, scratch) -> Batch.slicing(columns, from, count, scratch), sink);
  }

  void dropRows() {
    rows = new RowBuffer(types);
    reservation.close();
  }
}
