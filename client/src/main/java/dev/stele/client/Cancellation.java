package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Lets any thread stop one statement, before it starts, while it runs or while it is read. */
public final class Cancellation {
  private boolean cancelled;
  private @Nullable Runnable action;

  /** The statement fails with CANCELLED, unless it has already finished or committed. */
  public synchronized void cancel() {
    if (!cancelled) {
      cancelled = true;
      notifyAll();
      if (action != null) {
        action.run();
      }
    }
  }

  public synchronized boolean isCancelled() {
    return cancelled;
  }

  static SteleException failure() {
    return new SteleException(ErrorCode.CANCELLED, "The statement was cancelled");
  }

  void check() {
    if (isCancelled()) {
      throw failure();
    }
  }

  /** Waits, and fails as soon as it is cancelled. */
  synchronized void sleep(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    try {
      for (long left = time.toNanos(); left > 0 && !cancelled; left = end - System.nanoTime()) {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure();
    }
    check();
  }

  /** Sets what cancelling does. Once this returns, the earlier action will not run. */
  synchronized void onCancel(@Nullable Runnable newAction) {
    action = newAction;
    if (cancelled && action != null) {
      action.run();
    }
  }
}
