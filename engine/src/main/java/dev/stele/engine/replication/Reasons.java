package dev.stele.engine.replication;

import dev.stele.engine.metadata.Cluster;
import dev.stele.engine.metadata.Node;

/** Words what each backend said, for an error that lists several. */
final class Reasons {
  private Reasons() {}

  /** A sentence such as {@code Backend 2 (host:8070): It has no copy.} */
  static String of(Cluster cluster, long node, String reason) {
    String name = cluster.find(node).map(Node::toString).orElse(Long.toString(node));
    return "Backend " + name + ": " + reason + (reason.endsWith(".") ? "" : ".");
  }
}
