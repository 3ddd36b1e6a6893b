package dev.stele.engine.metadata;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What the cluster would lose with a backend. Each answer takes a pass over all segments. */
public final class Departures {
  private Departures() {}

  /** Whether a node is being decommissioned, and has handed over all that it holds. */
  public static boolean isReady(Snapshot snapshot, long node) {
    Cluster cluster = snapshot.cluster();
    if (cluster.find(node).filter(it -> it.state() == Node.State.DECOMMISSIONING).isEmpty()) {
      return false;
    }
    Holders holders = snapshot.holders();
    Map<Long, TabletPlace> places = new HashMap<>();
    tablets(snapshot).forEach(place -> places.put(place.id(), place));
    for (SegmentRef segment : holders.segments()) {
      TabletPlace place = places.get(segment.tabletId());
      if (place != null && holders.of(segment).contains(node)) {
        List<Long> replicas = place.replicas(cluster);
        if (replicas.contains(node) || !holders.sound(segment).containsAll(replicas)) {
          return false;
        }
      }
    }
    return true;
  }

  /**
   * The tablets, also of the recycle bin, that have a segment which one of these nodes holds, and
   * of which no other node has a sound copy.
   */
  public static List<TabletPlace> lastCopies(Snapshot snapshot, Set<Long> nodes) {
    Holders holders = snapshot.holders();
    Set<Long> ids =
        holders.segments().stream()
            .filter(segment -> nodes.containsAll(holders.sound(segment)))
            .filter(segment -> holders.of(segment).stream().anyMatch(nodes::contains))
            .map(SegmentRef::tabletId)
            .collect(Collectors.toSet());
    return tablets(snapshot).stream().filter(place -> ids.contains(place.id())).toList();
  }

  private static List<TabletPlace> tablets(Snapshot snapshot) {
    return snapshot.allTables().flatMap(table -> TabletPlace.all(table.descriptor())).toList();
  }
}
