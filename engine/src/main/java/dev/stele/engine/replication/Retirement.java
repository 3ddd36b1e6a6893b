package dev.stele.engine.replication;

import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.Departures;
import dev.stele.engine.metadata.HolderCommand;
import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.Snapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** On the leader, removes the nodes that have handed over their replicas. Not thread-safe. */
final class Retirement {
  private static final Logger LOG = LoggerFactory.getLogger(Retirement.class);

  private final Metadata metadata;
  private final Peers peers;

  /** By node, the snapshot from which on this leader has seen it hold nothing. */
  private final Map<Long, Long> emptySince = new HashMap<>();

  Retirement(Metadata metadata, Peers peers) {
    this.metadata = metadata;
    this.peers = peers;
  }

  void step() {
    Snapshot snapshot = metadata.snapshot();
    List<Long> leaving =
        snapshot.cluster().nodes().stream()
            .filter(node -> node.state() == Node.State.DECOMMISSIONING && peers.isLeader())
            .map(Node::id)
            .toList();
    emptySince.keySet().retainAll(leaving);
    for (long node : leaving) {
      boolean drained = isDrained(snapshot, node);
      if ((drained || !peers.isAlive(node)) && Departures.isReady(snapshot, node)) {
        try {
          metadata.submit(new HolderCommand.RetireNode(node));
        } catch (SteleException e) {
          LOG.debug("Node {} cannot be removed yet: {}", node, e.getMessage());
        }
      }
    }
  }

  /**
   * Whether a node has given up its copies, which has the other replicas check theirs, and no
   * earlier snapshot is read. Such a one may name segments that were replaced before they moved.
   */
  private boolean isDrained(Snapshot snapshot, long node) {
    Holders holders = snapshot.holders();
    if (holders.segments().stream().anyMatch(segment -> holders.of(segment).contains(node))) {
      emptySince.remove(node);
      return false;
    }
    return !metadata.isLeased(0, emptySince.computeIfAbsent(node, _ -> snapshot.sequence()));
  }
}
