package dev.stele.engine.expression;

import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Vector;

/** A variable. */
record ColumnValue(int column) implements Evaluator {
  @Override
  public Vector evaluate(Batch batch) {
    return batch.column(column);
  }
}
