package dev.stele.engine.metadata;

import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Counts this node's leases on each snapshot, and keeps the snapshots that other nodes may ask it
 * to read. All keys are commit sequences. Thread-safe.
 */
final class SnapshotLeases {
  private final NavigableMap<Long, Held> held = new TreeMap<>();
  private final NavigableMap<Long, Snapshot> keptForPeers = new TreeMap<>();
  private NavigableSet<Long> leasedByPeers = new TreeSet<>();
  private long peersLatest = Long.MAX_VALUE;

  private record Held(Snapshot snapshot, int leases) {}

  /** Reading and counting are one step, so a forgotten snapshot never gets a lease. */
  synchronized SnapshotLease onLatest(Metadata metadata) {
    return add(metadata.snapshot());
  }

  /** Null if this node no longer has the snapshot, or has not reached it. */
  synchronized @Nullable SnapshotLease on(long sequence, Metadata metadata) {
    Snapshot latest = metadata.snapshot();
    Held leased = held.get(sequence);
    Snapshot found = leased != null ? leased.snapshot() : keptForPeers.get(sequence);
    if (found == null && latest.sequence() == sequence) {
      found = latest;
    }
    return found == null ? null : add(found);
  }

  synchronized SnapshotLease add(Snapshot snapshot) {
    Held before = held.get(snapshot.sequence());
    held.put(snapshot.sequence(), new Held(snapshot, before == null ? 1 : before.leases() + 1));
    return new SnapshotLease(this, snapshot);
  }

  synchronized void remove(Snapshot snapshot) {
    held.computeIfPresent(
        snapshot.sequence(),
        (_, before) -> before.leases() == 1 ? null : new Held(snapshot, before.leases() - 1));
  }

  /** Notes a snapshot while it is still the latest. */
  synchronized void offer(Snapshot snapshot) {
    if (isWantedByPeers(snapshot.sequence())) {
      keptForPeers.put(snapshot.sequence(), snapshot);
    }
  }

  synchronized LeaseReport report(Metadata metadata) {
    return new LeaseReport(List.copyOf(held.keySet()), metadata.snapshot().sequence());
  }

  synchronized void respect(LeaseReport peers) {
    leasedByPeers = new TreeSet<>(peers.leased());
    peersLatest = peers.latest();
    keptForPeers.headMap(peersLatest).keySet().retainAll(leasedByPeers);
  }

  /** Whether a snapshot from {@code from}, included, to {@code to}, excluded, may be read. */
  synchronized boolean anyBetween(long from, long to) {
    Long own = held.ceilingKey(from);
    Long theirs = leasedByPeers.ceiling(from);
    return (own != null && own < to) || (theirs != null && theirs < to) || peersLatest < to;
  }

  private boolean isWantedByPeers(long sequence) {
    return sequence >= peersLatest || leasedByPeers.contains(sequence);
  }
}
