package dev.stele.server.raft;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.ratis.thirdparty.com.google.common.util.concurrent.Uninterruptibles;

/**
 * One request's wait for the group. It is over when its time is up or the log stops, but outlasts
 * interrupts, which would leave a write's outcome unknown.
 */
final class Wait {
  static final Duration FOR_EVER = Duration.ofDays(10_000);

  /** How soon a waiter notices a change that wakes nobody, such as a new leader. */
  private static final long TICK_MILLIS = 10;

  private final LogHealth health;
  private final Duration limit;
  private final long started = System.nanoTime();

  Wait(LogHealth health, Duration limit) {
    this.health = health;
    this.limit = limit;
  }

  boolean isOver() {
    return health.hasStopped() || System.nanoTime() - started > limit.toNanos();
  }

  /** Lets a moment pass. */
  void pause() {
    tick(new CompletableFuture<>());
  }

  /** Waits for the future while that is of use, and tells whether it has succeeded. */
  boolean succeeds(Future<?> future, BooleanSupplier ofUse) {
    while (!future.isDone() && !isOver() && ofUse.getAsBoolean()) {
      tick(future);
    }
    return future.state() == Future.State.SUCCESS;
  }

  /** The UNAVAILABLE of a request that has changed nothing, once the wait is over. */
  SteleException gaveUp() {
    health.check();
    return new SteleException(
        ErrorCode.UNAVAILABLE,
        ("This node has not reached a leader with a majority of the frontends for %d s. More than"
                + " half of them must be running and reachable.")
            .formatted(limit.toSeconds()));
  }

  private static void tick(Future<?> future) {
    try {
      Uninterruptibles.getUninterruptibly(future, TICK_MILLIS, TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException _) {
      // The caller looks at the future.
    }
  }
}
