package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;

/** Works out the cluster that follows one, after a command. */
final class ClusterChanges {
  private ClusterChanges() {}

  /** The cluster after a command, and what the command replies. */
  record Outcome(Cluster cluster, long reply) {}

  static Outcome apply(ClusterCommand command, Cluster before) {
    return switch (command) {
      case ClusterCommand.AddNode add -> add(add, before);
      case ClusterCommand.StartNode start -> start(start, before);
      case ClusterCommand.SetNodeState change -> new Outcome(setState(change, before), 0);
      case ClusterCommand.RemoveNode(long id, _) -> new Outcome(remove(id, before), 0);
      case ClusterCommand.SetConfig change -> new Outcome(before.configured(change.values()), 0);
    };
  }

  private static Outcome add(ClusterCommand.AddNode command, Cluster before) {
    Node known =
        before.nodes().stream()
            .filter(node -> node.incarnation().equals(command.incarnation()))
            .findAny()
            .orElse(null);
    if (known != null && known.epoch() > 0) {
      return new Outcome(before, known.id());
    }
    long id = known == null ? before.nextId() : known.id();
    Node node =
        new Node(
            id, command.incarnation(), command.address(), command.roles(), Node.State.ACTIVE, 0);
    return new Outcome(before.with(node), id);
  }

  private static Outcome start(ClusterCommand.StartNode command, Cluster before) {
    Node started =
        before
            .find(command.id())
            .filter(node -> node.incarnation().equals(command.incarnation()))
            .orElseThrow(
                () ->
                    new SteleException(
                        ErrorCode.ACCESS_DENIED,
                        "This data folder is not that of node %d, or that node has been removed."
                                .formatted(command.id())
                            + " Join the cluster with an empty folder."))
            .restartedAt(command.address());
    return new Outcome(before.with(started), started.epoch());
  }

  private static Cluster setState(ClusterCommand.SetNodeState command, Cluster before) {
    Node node = before.node(command.id());
    if (node.state() != command.expected()) {
      throw new SteleException(
          ErrorCode.CONFLICT,
          "Node %s became %s in the meantime. Nothing was changed.".formatted(node, node.state()));
    }
    return before.with(node.in(command.state()));
  }

  private static Cluster remove(long id, Cluster before) {
    Cluster after = before.without(id);
    if (after.nodes().stream().noneMatch(node -> node.isFrontend() && node.epoch() > 0)) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT,
          "Node %s is the last frontend. Join another one first.".formatted(before.node(id)));
    }
    return after;
  }
}
