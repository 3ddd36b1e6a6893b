package dev.stele.server.flight;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.statement.Result;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What one node keeps for the tickets of one result: its snapshot, or its rows. Thread-safe. */
final class ScanLease implements AutoCloseable {
  private final @Nullable SnapshotLease snapshot;
  private Result.@Nullable Rows rows;

  /** Null where reading every part does not show that the lease is of no more use. */
  private @Nullable Set<List<Long>> unreadParts;

  private volatile boolean closed;

  private ScanLease(@Nullable SnapshotLease snapshot) {
    this.snapshot = snapshot;
  }

  /** Takes over a result that this node has planned. */
  static ScanLease of(Result.Rows rows, Collection<List<Long>> parts) {
    ScanLease lease = new ScanLease(null);
    lease.rows = rows;
    lease.unreadParts = new HashSet<>(parts);
    return lease;
  }

  /** Takes over a lease on a pinned snapshot, or on that of a result that another node planned. */
  static ScanLease on(SnapshotLease snapshot) {
    return new ScanLease(snapshot);
  }

  /** Stands for one that has been released, so that a late message cannot bring it back. */
  static ScanLease released() {
    ScanLease lease = new ScanLease(null);
    lease.close();
    return lease;
  }

  static SteleException expired() {
    return new SteleException(
        ErrorCode.INVALID_TICKET,
        "The ticket's lease on its snapshot has expired, or was released. Run the query again.");
  }

  /** The rows, which are planned here when they are first wanted. */
  synchronized Result.Rows rows(Function<SnapshotLease, Result.Rows> planner) {
    if (rows == null && snapshot != null && !closed) {
      rows = planner.apply(snapshot);
    }
    if (rows == null || closed) {
      throw expired();
    }
    return rows;
  }

  /** Another lease on the snapshot, which the caller closes. */
  synchronized SnapshotLease share() {
    if (snapshot == null || closed) {
      throw expired();
    }
    return snapshot.share();
  }

  /** Notes that a part was read to its end, and tells whether that was the last of any use. */
  synchronized boolean finish(List<Long> part) {
    return unreadParts != null && unreadParts.remove(part) && unreadParts.isEmpty();
  }

  /** From now on it is wanted however much has been read. */
  synchronized void renew() {
    unreadParts = null;
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (rows != null) {
      rows.close();
    }
    if (snapshot != null) {
      snapshot.close();
    }
  }
}
