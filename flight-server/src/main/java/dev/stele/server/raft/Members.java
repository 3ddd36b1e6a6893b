package dev.stele.server.raft;

import java.util.Set;

/**
 * The nodes of a Raft group, by id.
 *
 * @param listeners follow the log, but neither vote nor count towards a majority
 */
public record Members(Set<Long> voters, Set<Long> listeners) {
  public Members {
    voters = Set.copyOf(voters);
    listeners = Set.copyOf(listeners);
  }

  boolean contains(long node) {
    return voters.contains(node) || listeners.contains(node);
  }
}
