package dev.stele.engine.vector;

import org.jspecify.annotations.Nullable;

/** Batches pulled by one thread. */
public interface BatchStream extends AutoCloseable {
  /** The next batch, valid until the next call; null at the end. May block. */
  @Nullable Batch next();

  /** Stops the work behind the stream. Any thread may call this, to cancel a blocked reader. */
  @Override
  void close();
}
