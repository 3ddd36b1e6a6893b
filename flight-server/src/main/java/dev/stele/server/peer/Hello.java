package dev.stele.server.peer;

import dev.stele.engine.metadata.NodeAddress;

/**
 * What a caller says of itself when it connects, which holds for every call on that connection.
 *
 * @param cluster empty if the caller belongs to none yet
 * @param node the caller's id, or {@link #NOBODY} if it has none yet
 * @param address where the caller listens now
 * @param recipient the id of the node that it means, or {@link #NOBODY} if any member will do
 */
record Hello(String cluster, long node, String incarnation, NodeAddress address, long recipient) {
  static final long NOBODY = 0;
}
