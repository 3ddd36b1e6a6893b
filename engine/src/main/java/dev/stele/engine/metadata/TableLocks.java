package dev.stele.engine.metadata;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Orders the commits that are derived from a table's contents: each takes the table's lock, reads
 * the latest snapshot and commits before it lets go. The locks only spare such commits a CONFLICT,
 * since the state machine checks what they rely on. Readers take none. Thread-safe.
 */
public final class TableLocks {
  /** By table id. A lock that nobody holds or awaits is unreachable, and so forgotten. */
  private final LoadingCache<Long, ReentrantLock> locks =
      Caffeine.newBuilder().weakValues().build(_ -> new ReentrantLock(true));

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
    ReentrantLock lock = locks.get(tableId);
    try {
      lock.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SteleException(
          ErrorCode.CANCELLED, "Cancelled while waiting for the table. Nothing was changed.", e);
    }
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  /** Runs work with a table's lock, unless that stays taken for this long. Says if it ran. */
  public boolean tryHolding(long tableId, Duration patience, Runnable work) {
    ReentrantLock lock = locks.get(tableId);
    try {
      if (lock.tryLock(patience.toNanos(), TimeUnit.NANOSECONDS)) {
        try {
          work.run();
          return true;
        } finally {
          lock.unlock();
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return false;
  }
}
