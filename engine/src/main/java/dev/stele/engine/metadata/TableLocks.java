package dev.stele.engine.metadata;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Orders the commits that are derived from a table's contents: each takes the table's lock, reads
 * the latest snapshot and commits before it lets go. The locks only spare such commits a CONFLICT,
 * since the state machine checks what they rely on. Readers take none. Thread-safe.
 */
public final class TableLocks {
  private static final Duration FOR_EVER = Duration.ofDays(36_500);

  /** By table id. A lock that nobody holds or awaits is unreachable, and so forgotten. */
  private final LoadingCache<Long, ReentrantLock> locks =
      Caffeine.newBuilder().weakValues().build(_ -> new ReentrantLock(true));

  private volatile Turns turns = (_, _) -> Optional.of(() -> {});

  /** Orders the nodes that want a table. Only the thread that has its lock here asks. */
  public interface Turns {
    /**
     * Waits for this node's turn, and until the node has the commits of all earlier turns.
     *
     * @return what ends the turn; empty if it did not come in time
     */
    Optional<Runnable> await(long tableId, Duration patience);
  }

  /** Makes the locks exclude other nodes too. Until then they exclude only this one's threads. */
  public void extendTo(Turns cluster) {
    turns = cluster;
  }

  /** Whether the calling thread has a table's lock. */
  public boolean isHeld(long tableId) {
    ReentrantLock lock = locks.getIfPresent(tableId);
    return lock != null && lock.isHeldByCurrentThread();
  }

  /**
   * Runs work with a table's lock, which is fair, and which the same thread may take again. Fails
   * with CANCELLED if the thread is interrupted first.
   */
  public <T> T holding(long tableId, Supplier<T> work) {
    Runnable unlock =
        lock(tableId, FOR_EVER)
            .orElseThrow(
                () ->
                    new SteleException(
                        ErrorCode.CANCELLED,
                        "Cancelled while waiting for the table. Nothing was changed."));
    try {
      return work.get();
    } finally {
      unlock.run();
    }
  }

  /** Runs work with a table's lock, unless that stays taken for this long. Says if it ran. */
  public boolean tryHolding(long tableId, Duration patience, Runnable work) {
    Optional<Runnable> unlock = lock(tableId, patience);
    try {
      unlock.ifPresent(_ -> work.run());
      return unlock.isPresent();
    } finally {
      unlock.ifPresent(Runnable::run);
    }
  }

  /** Returns what lets go of the lock, or nothing after the wait's end or an interrupt. */
  private Optional<Runnable> lock(long tableId, Duration patience) {
    ReentrantLock lock = locks.get(tableId);
    try {
      if (!lock.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS)) {
        return Optional.empty();
      }
      return lock.getHoldCount() > 1
          ? Optional.of(lock::unlock)
          : takeTurn(lock, tableId, patience);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  private Optional<Runnable> takeTurn(ReentrantLock held, long tableId, Duration patience) {
    Optional<Runnable> turn = Optional.empty();
    try {
      turn = turns.await(tableId, patience);
    } finally {
      if (turn.isEmpty()) {
        held.unlock();
      }
    }
    return turn.map(
        end ->
            () -> {
              try {
                end.run();
              } finally {
                held.unlock();
              }
            });
  }
}
