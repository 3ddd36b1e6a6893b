package dev.stele.server.raft;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

  Members withVoter(long node) {
    return new Members(plus(voters, node), minus(listeners, node));
  }

  Members withListener(long node) {
    return new Members(minus(voters, node), plus(listeners, node));
  }

  Members without(long node) {
    return new Members(minus(voters, node), minus(listeners, node));
  }

  private static Set<Long> plus(Set<Long> nodes, long node) {
    return Stream.concat(nodes.stream(), Stream.of(node)).collect(Collectors.toSet());
  }

  private static Set<Long> minus(Set<Long> nodes, long node) {
    return nodes.stream().filter(other -> other != node).collect(Collectors.toSet());
  }
}
