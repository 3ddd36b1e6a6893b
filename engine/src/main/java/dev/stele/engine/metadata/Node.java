package dev.stele.engine.metadata;

import java.util.Set;

/**
 * A member of the cluster.
 *
 * @param id never reused
 * @param incarnation names the data folder, so that a wiped one cannot pass for this node
 * @param epoch rises at each start; 0 until the first
 */
public record Node(
    long id, String incarnation, NodeAddress address, Set<Role> roles, State state, long epoch) {
  /** The id of the node that founds a cluster. */
  public static final long FOUNDER = 1;

  /** What a node does besides taking requests. */
  public enum Role {
    /** Votes on the metadata. */
    FRONTEND,
    /** Holds replicas. */
    BACKEND
  }

  /** Whether replicas belong on a backend. */
  public enum State {
    ACTIVE,
    /** It has been silent for so long that others take over its replicas until it is back. */
    LOST,
    /** It hands its replicas to others, and then leaves. */
    DECOMMISSIONING
  }

  public Node {
    roles = Set.copyOf(roles);
  }

  public boolean isFrontend() {
    return roles.contains(Role.FRONTEND);
  }

  public boolean isBackend() {
    return roles.contains(Role.BACKEND);
  }

  Node in(State newState) {
    return new Node(id, incarnation, address, roles, newState, epoch);
  }

  Node restartedAt(NodeAddress newAddress) {
    State next = state == State.LOST ? State.ACTIVE : state;
    return new Node(id, incarnation, newAddress, roles, next, epoch + 1);
  }

  /** The node's name in messages. */
  @Override
  public String toString() {
    return id + " (" + address + ")";
  }
}
