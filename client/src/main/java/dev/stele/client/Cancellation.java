package dev.stele.client;

import org.jspecify.annotations.Nullable;

/** Lets any thread stop one statement, before it starts, while it runs or while it is read. */
public final class Cancellation {
  private boolean cancelled;
  private @Nullable Runnable action;

  /** The statement fails with CANCELLED, unless it has already finished or committed. */
  public synchronized void cancel() {
    if (!cancelled) {
      cancelled = true;
      if (action != null) {
        action.run();
      }
    }
  }

  public synchronized boolean isCancelled() {
    return cancelled;
  }

  /** Sets what cancelling does. Once this returns, the earlier action will not run. */
  synchronized void onCancel(@Nullable Runnable newAction) {
    action = newAction;
    if (cancelled && action != null) {
      action.run();
    }
  }
}
