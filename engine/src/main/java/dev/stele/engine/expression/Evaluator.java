package dev.stele.engine.expression;

import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Vector;

/** A compiled expression. */
@FunctionalInterface
public interface Evaluator {
  /** The value for each row. It may live in the batch's scratch space, or be one of its columns. */
  Vector evaluate(Batch batch);
}
