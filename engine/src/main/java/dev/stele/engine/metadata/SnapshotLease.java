package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;

/** A snapshot whose files stay in place until the lease is closed. Thread-safe. */
public final class SnapshotLease implements AutoCloseable {
  private final SnapshotLeases leases;
  private final Snapshot snapshot;
  private boolean closed;

  SnapshotLease(SnapshotLeases leases, Snapshot snapshot) {
    this.leases = leases;
    this.snapshot = snapshot;
  }

  public Snapshot snapshot() {
    return snapshot;
  }

  /** Another lease on the same snapshot, for work that may outlast this one. */
  public synchronized SnapshotLease share() {
    if (closed) {
      throw new SteleException(
          ErrorCode.CANCELLED, "The result has been closed. Run the query again.");
    }
    return leases.add(snapshot);
  }

  /** Does nothing the second time. */
  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      leases.remove(snapshot);
    }
  }
}
