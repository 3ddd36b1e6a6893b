package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/** Lets another thread stop one INSERT. It has no effect once the commit has begun. */
public final class Cancellation {
  private boolean cancelled;
  private @Nullable BatchStream source;

  /** Makes the statement fail with CANCELLED and change nothing. */
  public void cancel() {
    BatchStream running;
    synchronized (this) {
      cancelled = true;
      running = source;
    }
    if (running != null) {
      running.close();
    }
  }

  /** Names the stream that a cancellation closes, to wake its reader. */
  synchronized void watch(BatchStream stream) {
    source = stream;
    check();
  }

  synchronized void check() {
    if (cancelled) {
      throw new SteleException(ErrorCode.CANCELLED, "The statement was cancelled");
    }
  }
}
