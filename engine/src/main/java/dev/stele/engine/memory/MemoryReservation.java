package dev.stele.engine.memory;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;

/** The part of a {@link MemoryBudget} that one piece of work holds. Thread-safe. */
public final class MemoryReservation implements AutoCloseable {
  private final MemoryBudget budget;
  private final String owner;
  private long bytes;

  MemoryReservation(MemoryBudget budget, String owner) {
    this.budget = budget;
    this.owner = owner;
  }

  /** Sets the size of the reservation, unless the budget cannot cover it. */
  public synchronized boolean tryResize(long newBytes) {
    if (!budget.tryTake(newBytes - bytes)) {
      return false;
    }
    bytes = newBytes;
    return true;
  }

  /** Sets the size of the reservation, or fails with MEMORY_LIMIT_EXCEEDED. */
  public synchronized void resize(long newBytes) {
    if (!tryResize(newBytes)) {
      throw new SteleException(
          ErrorCode.MEMORY_LIMIT_EXCEEDED,
          "%s needs more memory than is free: %d of the node's %d MB for running work are in use."
                  .formatted(owner, budget.reserved() >> 20, budget.limit() >> 20)
              + " Run less at once, or start the server with a larger --memory.");
    }
  }

  /** Adds to the reservation, or fails with MEMORY_LIMIT_EXCEEDED. */
  public synchronized void grow(long moreBytes) {
    resize(bytes + moreBytes);
  }

  public synchronized long bytes() {
    return bytes;
  }

  /** Returns everything to the budget. */
  @Override
  public void close() {
    resize(0);
  }
}
