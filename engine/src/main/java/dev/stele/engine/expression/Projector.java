package dev.stele.engine.expression;

import dev.stele.engine.vector.Batch;

/** A compiled list of expressions. */
@FunctionalInterface
public interface Projector {
  /** A column for each expression. A plain variable passes through without being fetched. */
  Batch project(Batch batch);
}
