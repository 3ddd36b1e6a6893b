package dev.stele.server.raft;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Whether the log has stopped for good. When it does, nobody is left waiting for it. */
final class LogHealth {
  private final AtomicReference<@Nullable Throwable> cause = new AtomicReference<>();
  private final Set<CompletableFuture<?>> awaited = ConcurrentHashMap.newKeySet();

  /** The first reason is the one that is kept. */
  void stop(Throwable reason) {
    cause.compareAndSet(null, reason);
    wakeIfStopped();
  }

  /** Fails with UNAVAILABLE if the log has stopped. */
  void check() {
    Throwable reason = cause.get();
    if (reason != null) {
      throw new SteleException(
          ErrorCode.UNAVAILABLE,
          "Nothing can be changed until the server restarts, as its metadata log has stopped: "
              + reason.getMessage(),
          reason);
    }
  }

  /** Waits for the result, through interrupts, or throws a CompletionException. */
  <T> T await(CompletableFuture<T> result) {
    CompletableFuture<T> copy = result.copy();
    awaited.add(copy);
    try {
      wakeIfStopped();
      return copy.join();
    } finally {
      awaited.remove(copy);
    }
  }

  private void wakeIfStopped() {
    Throwable reason = cause.get();
    if (reason != null) {
      awaited.forEach(waiter -> waiter.completeExceptionally(reason));
    }
  }
}
