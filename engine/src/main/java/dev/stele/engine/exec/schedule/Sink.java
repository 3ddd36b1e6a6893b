package dev.stele.engine.exec.schedule;

import dev.stele.engine.vector.Batch;

/** Receives an operator's output, from several workers at once. */
@FunctionalInterface
public interface Sink {
  /**
   * Takes a batch that is not empty, and is valid only during the call.
   *
   * @return false if no more rows are needed
   */
  boolean accept(Worker worker, Batch batch);
}
