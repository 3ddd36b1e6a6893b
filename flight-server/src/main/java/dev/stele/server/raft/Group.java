package dev.stele.server.raft;

import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.jspecify.annotations.Nullable;

/** What one member knows of its Raft group just now, in terms of node ids. Thread-safe. */
final class Group {
  /** The transport keeps clusters apart, so every cluster's group has the same id. */
  static final RaftGroupId ID =
      RaftGroupId.valueOf(UUID.fromString("7374656c-6500-4000-8000-000000000001"));

  private final RaftServer.Division division;
  private final long self;

  /** A term and its leader. */
  record Leadership(long term, long leader) {}

  Group(RaftServer.Division division) {
    this.division = division;
    this.self = node(division.getId());
  }

  static RaftPeerId peerId(long node) {
    return RaftPeerId.valueOf(Long.toString(node));
  }

  static long node(RaftPeerId peer) {
    return Long.parseLong(peer.toString());
  }

  /** A peer has no address: the transport finds it by its id, wherever it has moved. */
  static RaftPeer peer(long node, RaftPeerRole role) {
    return RaftPeer.newBuilder().setId(peerId(node)).setStartupRole(role).build();
  }

  static boolean isMajority(Set<Long> some, Set<Long> voters) {
    return 2 * voters.stream().filter(some::contains).count() > voters.size();
  }

  long self() {
    return self;
  }

  RaftServer server() {
    return division.getRaftServer();
  }

  /**
   * For a closed server. If it changed its role while closing, it left a follower's timer running.
   */
  void endElectionTimer() {
    ThreadGroup own = division.getThreadGroup();
    Thread[] threads = new Thread[own.activeCount() + 1];
    int count = own.enumerate(threads);
    for (int i = 0; i < count; i++) {
      if (threads[i].getName().endsWith("-FollowerState")) {
        threads[i].interrupt();
      }
    }
  }

  /**
   * Appends on the calling thread, which must not be interrupted. The server's own way in uses a
   * pool that a leader who has removed itself waits for, holding the lock that the pool needs.
   */
  CompletableFuture<RaftClientReply> submit(RaftClientRequest request) {
    try {
      return ((RaftClientAsynchronousProtocol) division).submitClientRequestAsync(request);
    } catch (IOException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  long term() {
    return division.getInfo().getCurrentTerm();
  }

  long commitIndex() {
    return division.getRaftLog().getLastCommittedIndex();
  }

  @Nullable Leadership leadership() {
    long term = term();
    RaftPeerId leader = division.getInfo().getLeaderId();
    return leader == null ? null : new Leadership(term, node(leader));
  }

  /** The term that this member leads, once it has applied the entries of all earlier ones. */
  OptionalLong termLed() {
    long term = term();
    return division.getInfo().isLeaderReady() && term() == term
        ? OptionalLong.of(term)
        : OptionalLong.empty();
  }

  boolean isAlone() {
    RaftConfiguration configuration = division.getRaftConf();
    return configuration.getAllPeers(RaftPeerRole.LISTENER).isEmpty()
        && configuration.getAllPeers().size() == 1
        && configuration.getPeer(division.getId()) != null;
  }

  /** While the configuration changes, this has the members of both the old one and the new. */
  Members members() {
    RaftConfiguration configuration = division.getRaftConf();
    Set<Long> voters = nodes(configuration.getAllPeers());
    Set<Long> listeners = new HashSet<>(nodes(configuration.getAllPeers(RaftPeerRole.LISTENER)));
    listeners.removeAll(voters);
    return new Members(voters, listeners);
  }

  /** Whether the last change of configuration is complete and committed. */
  boolean isSettled() {
    RaftConfiguration configuration = division.getRaftConf();
    return configuration.getPreviousPeers().isEmpty()
        && configuration.getLogEntryIndex() <= commitIndex();
  }

  /** Whether no leader can be elected without one of these nodes. */
  boolean isQuorum(Set<Long> some) {
    RaftConfiguration configuration = division.getRaftConf();
    Collection<RaftPeer> previous = configuration.getPreviousPeers();
    return isMajority(some, nodes(configuration.getCurrentPeers()))
        && (previous.isEmpty() || isMajority(some, nodes(previous)));
  }

  private static Set<Long> nodes(Collection<RaftPeer> peers) {
    return peers.stream().map(peer -> node(peer.getId())).collect(Collectors.toSet());
  }
}
