package dev.stele.server.raft;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.concurrent.CompletableFuture;

/** Whether the log has stopped for good, and why. Thread-safe. */
final class LogHealth {
  private final CompletableFuture<Throwable> cause = new CompletableFuture<>();

  /** The first reason is the one that is kept. */
  void stop(Throwable reason) {
    cause.complete(reason);
  }

  boolean hasStopped() {
    return cause.isDone();
  }

  /** Completes with the reason. */
  CompletableFuture<Throwable> stopped() {
    return cause.copy();
  }

  /** Fails with UNAVAILABLE if the log has stopped. */
  void check() {
    if (hasStopped()) {
      throw new SteleException(
          ErrorCode.UNAVAILABLE,
          "Nothing can be changed until the server restarts, as its metadata log has stopped: "
              + cause.join().getMessage(),
          cause.join());
    }
  }
}
