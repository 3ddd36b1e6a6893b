package dev.stele.engine.statement;

import dev.stele.api.table.PartitionDescriptor;
import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.TabletPlace;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * A tablet on one backend, where it belongs or where some of it still is.
 *
 * @param held the tablet's segments of which the backend has a sound copy
 * @param missing how many others the tablet has
 */
record Replica(
    TabletPlace tablet, long backend, ReplicaState state, List<SegmentState> held, int missing) {
  static Stream<Replica> of(Snapshot snapshot, TableState table) {
    return of(snapshot, table, table.descriptor().partitions());
  }

  /** In order of partition, bucket and backend. */
  static Stream<Replica> of(
      Snapshot snapshot, TableState table, List<PartitionDescriptor> partitions) {
    return TabletPlace.all(table.descriptor().withPartitions(partitions))
        .flatMap(place -> of(snapshot, place, table.tablet(place.id()).segments()));
  }

  long rows() {
    return held.stream().mapToLong(SegmentState::liveRows).sum();
  }

  long bytes() {
    return held.stream().mapToLong(segment -> segment.ref().length()).sum();
  }

  private static Stream<Replica> of(
      Snapshot snapshot, TabletPlace place, List<SegmentState> segments) {
    Holders holders = snapshot.holders();
    List<Long> wanted = place.replicas(snapshot.cluster());
    Set<Long> backends = new TreeSet<>(wanted);
    segments.forEach(segment -> backends.addAll(holders.of(segment.ref())));
    List<Replica> replicas = new ArrayList<>();
    for (long backend : backends) {
      List<SegmentState> held = new ArrayList<>();
      List<List<Long>> holdersOfMissing = new ArrayList<>();
      for (SegmentState segment : segments) {
        if (holders.sound(segment.ref()).contains(backend)) {
          held.add(segment);
        } else {
          holdersOfMissing.add(holders.of(segment.ref()));
        }
      }
      ReplicaState state =
          wanted.contains(backend) ? state(backend, holdersOfMissing) : ReplicaState.LEAVING;
      replicas.add(new Replica(place, backend, state, held, holdersOfMissing.size()));
    }
    return replicas.stream();
  }

  private static ReplicaState state(long backend, List<List<Long>> holdersOfMissing) {
    if (holdersOfMissing.isEmpty()) {
      return ReplicaState.NORMAL;
    }
    if (holdersOfMissing.stream().anyMatch(List::isEmpty)) {
      return ReplicaState.LOST;
    }
    return holdersOfMissing.stream().anyMatch(holders -> holders.contains(backend))
        ? ReplicaState.DAMAGED
        : ReplicaState.LAGGING;
  }
}
