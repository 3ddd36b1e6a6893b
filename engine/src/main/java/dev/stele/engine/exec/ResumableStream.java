package dev.stele.engine.exec;

import dev.stele.engine.vector.BatchStream;

/** Rows in physical order, which can be taken up again on any node that reads the same snapshot. */
public interface ResumableStream extends BatchStream {
  /**
   * The position after the batch that {@link #next} returned last. A stream opened there gives
   * exactly the rows that follow that batch.
   */
  long position();
}
