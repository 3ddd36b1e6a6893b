package dev.stele.engine.cluster;

import dev.stele.engine.metadata.Cluster;
import dev.stele.engine.metadata.ClusterCommand;
import dev.stele.engine.metadata.LeaseReport;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Node;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Asks every other node whether it lives, and which snapshots it reads. Each node has its own view,
 * so that none needs a leader to choose a replica or to keep a file. Thread-safe.
 */
public final class Heartbeats {
  /** How often {@link #send} should be called. */
  public static final Duration INTERVAL = Duration.ofMillis(500);

  /** For how long the snapshots of a silent node are kept. */
  public static final Duration LEASE_GRACE = Duration.ofMinutes(1);

  private static final Duration TIMEOUT = Duration.ofMillis(2500);
  private static final PeerMethod<PeerMethod.Empty, Pulse> BEAT =
      new PeerMethod<>("heartbeat", PeerMethod.Empty.class, Pulse.class);

  private final Peers peers;
  private final Transport transport;
  private final Metadata metadata;
  private final InstantSource clock;

  /** The snapshot that was the latest here one to two {@link #LEASE_GRACE}s ago. */
  private long oldSequence;

  private long notedSequence;
  private Instant notedAt;

  /** The answer to a heartbeat. */
  record Pulse(LeaseReport leases, DiskSpace disk) {}

  /** From here on, the metadata keeps what the other nodes may be reading. */
  public Heartbeats(Peers peers, Transport transport, Metadata metadata, InstantSource clock) {
    this.peers = peers;
    this.transport = transport;
    this.metadata = metadata;
    this.clock = clock;
    this.notedAt = clock.instant();
    metadata.observe(
        (command, _) -> {
          if (command == null || command instanceof ClusterCommand) {
            respectLeases();
          }
        });
    respectLeases();
  }

  /** Answers heartbeats from now on. Call it once the node is ready for every other call. */
  public void answer() {
    peers.serve(BEAT, (_, _) -> new Pulse(metadata.leaseReport(), peers.disk()));
  }

  /** Sends a round of heartbeats, without waiting for the answers. */
  public void send() {
    var _ = beat();
  }

  /** Like {@link #send}. The future tells when each heartbeat has been answered or missed. */
  public CompletableFuture<Void> beat() {
    peers.forgetRemoved();
    respectLeases();
    List<CompletableFuture<?>> round = new ArrayList<>();
    for (Node node : others()) {
      Peer peer = peers.peer(node.id());
      if (peer.beginBeat()) {
        round.add(send(node, peer));
      }
    }
    return CompletableFuture.allOf(round.toArray(CompletableFuture<?>[]::new))
        .thenRun(this::respectLeases);
  }

  /** On the leader, records which backends are lost and which have come back. */
  public void judge() {
    if (!peers.isLeader()) {
      return;
    }
    Cluster cluster = metadata.snapshot().cluster();
    for (Node node : cluster.backends()) {
      PeerStatus status = peers.status(node.id());
      if (node.state() == Node.State.LOST && status.alive() && status.heardAt() != null) {
        metadata.submit(
            new ClusterCommand.SetNodeState(node.id(), node.state(), Node.State.ACTIVE));
      } else if (node.state() == Node.State.ACTIVE
          && !status.alive()
          && isSilentFor(node, cluster.lostAfter())) {
        metadata.submit(new ClusterCommand.SetNodeState(node.id(), node.state(), Node.State.LOST));
      }
    }
  }

  private CompletableFuture<?> send(Node node, Peer peer) {
    return transport
        .call(node.id(), BEAT.name(), PeerMethod.encode(PeerMethod.EMPTY), TIMEOUT)
        .thenApply(reply -> PeerMethod.decode(reply, Pulse.class))
        .handle(
            (pulse, failure) -> {
              if (failure == null) {
                peer.heard(pulse, clock.instant());
              } else {
                peer.missed(Peers.cause(failure));
              }
              return failure == null;
            });
  }

  /**
   * A node that answers, but gets no more of the log, must not keep every later snapshot for ever.
   * Its queries sync before they lease, so one on an old snapshot has long been reported.
   */
  private synchronized void respectLeases() {
    Instant now = clock.instant();
    if (Duration.between(notedAt, now).abs().compareTo(LEASE_GRACE) >= 0) {
      oldSequence = notedSequence;
      notedSequence = metadata.snapshot().sequence();
      notedAt = now;
    }
    LeaseReport all =
        others().stream()
            .filter(node -> peers.isAlive(node.id()) || !isSilentFor(node, LEASE_GRACE))
            .map(node -> peers.peer(node.id()).leases())
            .reduce(LeaseReport.NOTHING, LeaseReport::and);
    metadata.respect(new LeaseReport(all.leased(), Math.max(all.latest(), oldSequence)));
  }

  private boolean isSilentFor(Node node, Duration time) {
    return peers.peer(node.id()).silence(clock.instant()).compareTo(time) >= 0;
  }

  private List<Node> others() {
    return metadata.snapshot().cluster().nodes().stream()
        .filter(node -> node.id() != peers.self())
        .toList();
  }
}
