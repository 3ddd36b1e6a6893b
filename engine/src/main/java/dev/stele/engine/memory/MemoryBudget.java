package dev.stele.engine.memory;

import java.util.concurrent.atomic.AtomicLong;

/** The bytes that all queries and loads on a node may hold together. Thread-safe. */
public final class MemoryBudget {
  private final long limit;
  private final AtomicLong reserved = new AtomicLong();

  public MemoryBudget(long limit) {
    this.limit = limit;
  }

  /**
   * Opens an empty reservation.
   *
   * @param owner names the work in an error message, such as "The query"
   */
  public MemoryReservation newReservation(String owner) {
    return new MemoryReservation(this, owner);
  }

  public long limit() {
    return limit;
  }

  public long reserved() {
    return reserved.get();
  }

  boolean tryTake(long bytes) {
    long before;
    do {
      before = reserved.get();
      if (bytes > 0 && before + bytes > limit) {
        return false;
      }
    } while (!reserved.compareAndSet(before, before + bytes));
    return true;
  }
}
