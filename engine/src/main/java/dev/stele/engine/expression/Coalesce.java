package dev.stele.engine.expression;

import dev.stele.api.type.DataType;
import dev.stele.engine.function.scalar.Mosaic;
import dev.stele.engine.function.scalar.Selections;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Vector;
import java.util.List;

/** COALESCE. Each argument sees only the rows for which those before it were NULL. */
record Coalesce(DataType type, List<Evaluator> arguments) implements Evaluator {
  @Override
  public Vector evaluate(Batch batch) {
    Vector value = arguments.getFirst().evaluate(batch);
    if (value.nulls() == null) {
      return value;
    }
    Mosaic mosaic = new Mosaic(type, batch.size(), batch.scratch());
    Remaining open = new Remaining(batch);
    int last = arguments.size() - 1;
    for (int next = 1; ; next++) {
      mosaic.put(value, Batch.allRows(), open.positions(), open.count());
      int[] rows = open.buffer();
      open.keep(rows, Selections.nullRows(value.nulls(), open.count(), rows));
      if (open.count() == 0 || next > last) {
        return mosaic.finish();
      }
      if (next == last) {
        Case.put(arguments.get(last), batch, open.positions(), open.count(), mosaic);
        return mosaic.finish();
      }
      value = arguments.get(next).evaluate(open.batch());
    }
  }
}
