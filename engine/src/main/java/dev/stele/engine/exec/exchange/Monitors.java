package dev.stele.engine.exec.exchange;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.concurrent.TimeUnit;

/** Waiting on a monitor, for threads to which an interrupt means cancellation. */
final class Monitors {
  private Monitors() {}

  /** Waits at most this long, on a monitor that the caller holds and whose state it retests. */
  static void await(Object monitor, long nanos) {
    try {
      TimeUnit.NANOSECONDS.timedWait(monitor, nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SteleException(ErrorCode.CANCELLED, "The query was interrupted", e);
    }
  }
}
