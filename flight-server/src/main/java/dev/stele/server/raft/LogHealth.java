package dev.stele.server.raft;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Whether the log has stopped for good. When it does, nobody is left waiting for it. */
final class LogHealth {
  private volatile @Nullable Throwable cause;
  private final Map<Long, CompletableFuture<?>> awaited = new HashMap<>();
  private long nextTicket;

  /** The first reason is the one that is kept. */
  synchronized void stop(Throwable reason) {
    if (cause == null) {
      cause = reason;
      awaited.values().forEach(waiter -> waiter.completeExceptionally(reason));
    }
  }

  /** Fails with UNAVAILABLE if the log has stopped. */
  void check() {
    Throwable reason = cause;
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
    long ticket;
    synchronized (this) {
      ticket = nextTicket++;
      awaited.put(ticket, copy);
      if (cause != null) {
        copy.completeExceptionally(cause);
      }
    }
    try {
      return copy.join();
    } finally {
      synchronized (this) {
        awaited.remove(ticket);
      }
    }
  }
}
