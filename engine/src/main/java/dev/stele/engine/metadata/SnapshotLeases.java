package dev.stele.engine.metadata;

import java.util.NavigableMap;
import java.util.TreeMap;

/** Counts the open leases on each snapshot. Thread-safe. */
final class SnapshotLeases {
  /** By commit sequence. */
  private final NavigableMap<Long, Integer> counts = new TreeMap<>();

  /** Reading and counting are one step, so a superseded snapshot never gets its first lease. */
  synchronized SnapshotLease onLatest(Metadata metadata) {
    return add(metadata.snapshot());
  }

  synchronized SnapshotLease add(Snapshot snapshot) {
    counts.merge(snapshot.sequence(), 1, Integer::sum);
    return new SnapshotLease(this, snapshot);
  }

  synchronized void remove(Snapshot snapshot) {
    counts.computeIfPresent(snapshot.sequence(), (_, count) -> count == 1 ? null : count - 1);
  }

  /** Whether a snapshot from {@code from}, included, to {@code to}, excluded, is leased. */
  synchronized boolean anyBetween(long from, long to) {
    Long first = counts.ceilingKey(from);
    return first != null && first < to;
  }
}
