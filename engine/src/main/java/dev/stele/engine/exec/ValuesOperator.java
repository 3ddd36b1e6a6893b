package dev.stele.engine.exec;

import dev.stele.api.expression.Literal;
import dev.stele.api.plan.Values;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;

/** Pushes constant rows, in their order. */
record ValuesOperator(Values values) implements Operator {
  @Override
  public boolean run(Scope scope, Sink sink) {
    return scope
        .on(scope.caller())
        .emit(
            values.rows().size(),
            (from, count, scratch) -> Batch.of(count, columns(from, count), scratch),
            sink);
  }

  private List<Vector> columns(int from, int count) {
    List<Vector> columns = new ArrayList<>();
    for (int i = 0; i < values.outputs().size(); i++) {
      VectorBuilder builder = VectorBuilder.of(values.outputs().get(i).type());
      for (List<Literal> row : values.rows().subList(from, from + count)) {
        builder.append(row.get(i));
      }
      columns.add(builder.build());
    }
    return columns;
  }
}
