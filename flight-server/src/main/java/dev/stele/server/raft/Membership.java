package dev.stele.server.raft;

import dev.stele.engine.cluster.Transport;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the Raft configuration to the members that the metadata names, one node at a time, and
 * never by a step that the running voters could not commit. Every node enters as a listener. A
 * frontend gets its vote only when it has wholly started, so a failed join changes no majority.
 */
final class Membership {
  private static final Logger LOG = LoggerFactory.getLogger(Membership.class);
  private static final String STANDING = "raft.standing";

  private final Group group;
  private final LogHealth health;
  private final Transport transport;
  private final RaftTimeouts timeouts;
  private final ClientId client = ClientId.randomId();
  private volatile boolean volunteers;
  private long calls;

  Membership(Group group, LogHealth health, Transport transport, RaftTimeouts timeouts) {
    this.group = group;
    this.health = health;
    this.transport = transport;
    this.timeouts = timeouts;
  }

  void serve() {
    transport.serve(STANDING, (_, _) -> new byte[] {(byte) (volunteers ? 1 : 0)});
  }

  void volunteer() {
    volunteers = true;
  }

  /** Makes one change, if this member leads and one is due. */
  synchronized void approach(Members wanted) {
    if (group.termLed().isEmpty() || !group.isSettled()) {
      return;
    }
    Members now = group.members();
    if (!now.equals(wanted)) {
      Map<Long, Boolean> running = poll(now, wanted);
      Set<Long> ready = running.keySet().stream().filter(running::get).collect(Collectors.toSet());
      step(now, wanted, running.keySet(), ready).ifPresent(this::configure);
    }
  }

  /**
   * The next configuration, if there is a safe one.
   *
   * @param ready those of the running nodes that would take a vote
   */
  static Optional<Members> step(Members now, Members wanted, Set<Long> running, Set<Long> ready) {
    Set<Long> voters = now.voters();
    Set<Long> listeners = now.listeners();
    Stream<Members> leaving =
        Stream.concat(listeners.stream(), voters.stream())
            .filter(node -> !wanted.contains(node))
            .sorted(Comparator.comparing(running::contains))
            .map(now::without)
            .filter(next -> Group.isMajority(running, next.voters()));
    Stream<Members> entering =
        running.stream()
            .filter(node -> wanted.contains(node) && !now.contains(node))
            .map(now::withListener);
    // The group should not come to depend on the newcomer, which only a second voter cannot avoid.
    Set<Long> runningVoters = voters.stream().filter(running::contains).collect(Collectors.toSet());
    Stream<Members> promoted =
        listeners.stream()
            .filter(node -> wanted.voters().contains(node) && ready.contains(node))
            .map(now::withVoter)
            .filter(next -> voters.size() == 1 || Group.isMajority(runningVoters, next.voters()));
    return Stream.of(leaving, promoted, entering).flatMap(steps -> steps).findFirst();
  }

  /** For each node that matters and answers, whether it volunteers. */
  private Map<Long, Boolean> poll(Members now, Members wanted) {
    Set<Long> asked = new HashSet<>(now.voters());
    asked.addAll(wanted.voters());
    wanted.listeners().stream().filter(node -> !now.contains(node)).forEach(asked::add);
    asked.remove(group.self());
    Map<Long, CompletableFuture<byte[]>> answers = new HashMap<>();
    for (long node : asked) {
      answers.put(node, transport.call(node, STANDING, new byte[0], timeouts.electionMax()));
    }
    Wait wait = new Wait(health, timeouts.patience());
    Map<Long, Boolean> running = new HashMap<>(Map.of(group.self(), true));
    answers.forEach(
        (node, answer) -> {
          if (wait.succeeds(answer, () -> true)) {
            running.put(node, answer.join()[0] == 1);
          }
        });
    return running;
  }

  /** A change that fails is planned anew by the next call. */
  private void configure(Members next) {
    SetConfigurationRequest request =
        new SetConfigurationRequest(
            client,
            group.server().getId(),
            Group.ID,
            ++calls,
            SetConfigurationRequest.Arguments.newBuilder()
                .setServersInNewConf(peers(next.voters(), RaftPeerRole.FOLLOWER))
                .setListenersInNewConf(peers(next.listeners(), RaftPeerRole.LISTENER))
                .build());
    try {
      new Wait(health, timeouts.patience())
          .succeeds(group.server().setConfigurationAsync(request), () -> true);
    } catch (IOException e) {
      LOG.debug("Cannot change the group to {} just now", next, e);
    }
  }

  private static List<RaftPeer> peers(Set<Long> nodes, RaftPeerRole role) {
    return nodes.stream().sorted().map(node -> Group.peer(node, role)).toList();
  }
}
