package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.List;
import java.util.Set;

/**
 * When nodes may leave the cluster. The state machine checks each node; a statement that names
 * several checks them together first, so that it is not refused halfway.
 */
public final class RemovalRules {
  private RemovalRules() {}

  /** Fails unless the nodes that stay have a frontend among them, and room for every table. */
  public static void checkDecommission(Snapshot snapshot, Set<Long> leaving) {
    Cluster after = snapshot.cluster();
    for (long id : leaving) {
      after = after.with(after.node(id).in(Node.State.DECOMMISSIONING));
    }
    if (after.nodes().stream().noneMatch(RemovalRules::isStayingFrontend)) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT, "No frontend would remain. Join another one first.");
    }
    ReplicaRules.checkRoom(snapshot, after);
  }

  /** Fails if only these nodes hold some segment of a table, even of one in the recycle bin. */
  public static void checkNothingLost(Snapshot snapshot, Set<Long> leaving) {
    List<TabletPlace> tablets = Departures.lastCopies(snapshot, leaving);
    if (!tablets.isEmpty()) {
      String others = tablets.size() == 1 ? "" : " and of " + (tablets.size() - 1) + " more";
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT,
          "No other backend has all the rows of %s%s.".formatted(tablets.getFirst(), others)
              + " Start the node and DECOMMISSION it, or add FORCE to lose them for good.");
    }
  }

  static void check(ClusterCommand command, Snapshot snapshot) {
    if (command instanceof ClusterCommand.SetNodeState change
        && change.state() == Node.State.DECOMMISSIONING) {
      checkDecommission(snapshot, Set.of(change.id()));
    } else if (command instanceof ClusterCommand.RemoveNode removal && !removal.losingRows()) {
      checkNothingLost(snapshot, Set.of(removal.id()));
    }
  }

  private static boolean isStayingFrontend(Node node) {
    return node.isFrontend() && node.epoch() > 0 && node.state() != Node.State.DECOMMISSIONING;
  }
}
