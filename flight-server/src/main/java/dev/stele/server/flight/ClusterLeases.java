package dev.stele.server.flight;

import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.PeerMethod;
import dev.stele.engine.cluster.PeerMethod.Empty;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Node;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * The leases of results, which live for as long as any node keeps them. A node that is given a
 * ticket takes the lease up if another has it, and a node that uses one has {@link #KEEPERS} others
 * keep it too, so that it outlives that node. Thread-safe.
 */
final class ClusterLeases {
  static final Duration IDLE_TIME = Duration.ofMinutes(10);

  /** Once every part has been read, a result is kept only for a reader that tries again. */
  static final Duration RETRY_TIME = Duration.ofMinutes(1);

  private static final int MAX_RESULTS = 4096;
  private static final int KEEPERS = 2;
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final PeerMethod<Pins, Empty> KEEP =
      new PeerMethod<>("scan.keep", Pins.class, Empty.class);
  private static final PeerMethod<String, Boolean> FIND =
      new PeerMethod<>("scan.find", String.class, Boolean.class);
  private static final PeerMethod<String, Empty> RELEASE =
      new PeerMethod<>("scan.release", String.class, Empty.class);

  private final Metadata metadata;
  private final Peers peers;
  private final Leases<ScanLease> leases;

  /** A lease, and the commit sequence of the snapshot that it keeps. */
  record Pin(String lease, long snapshot) {}

  record Pins(List<Pin> pins) {}

  ClusterLeases(Metadata metadata, Peers peers, InstantSource clock) {
    this.metadata = metadata;
    this.peers = peers;
    leases = new Leases<>(clock, IDLE_TIME, MAX_RESULTS, ScanLease::close);
    peers.serve(KEEP, (_, wanted) -> keepHere(wanted.pins()));
    peers.serve(FIND, (_, lease) -> isHere(lease));
    peers.serve(RELEASE, (_, lease) -> releaseHere(lease));
  }

  String add(ScanLease lease) {
    return leases.add(lease);
  }

  /** Holds a lease that only this node can have. */
  Leases<ScanLease>.Hold holdOwn(String lease) {
    Leases<ScanLease>.Hold hold = leases.hold(lease);
    if (hold == null) {
      throw ScanLease.expired();
    }
    return open(hold);
  }

  /** Holds a lease, which is taken up from another node if this one lacks it. */
  Leases<ScanLease>.Hold hold(Pin pin, long planner) {
    Leases<ScanLease>.Hold hold = leases.hold(pin.lease());
    if (hold == null && !isElsewhere(pin.lease(), planner)) {
      throw ScanLease.expired();
    }
    return open(hold == null ? takeUp(pin) : hold);
  }

  /** Has the next live nodes keep these too. The future never fails. */
  CompletableFuture<?> share(List<Pin> pins) {
    List<Long> keepers =
        liveOthers().stream()
            .sorted(Comparator.comparing(node -> node < peers.self()))
            .limit(KEEPERS)
            .toList();
    return tell(keepers, KEEP, new Pins(pins));
  }

  /** A node that does not hear of it lets the lease expire. */
  void release(String lease) {
    releaseHere(lease);
    Peers.await(tell(liveOthers(), RELEASE, lease));
  }

  void sweep() {
    leases.sweep();
  }

  private static Leases<ScanLease>.Hold open(Leases<ScanLease>.Hold hold) {
    if (hold.value().isClosed()) {
      hold.close();
      throw ScanLease.expired();
    }
    return hold;
  }

  private Leases<ScanLease>.Hold takeUp(Pin pin) {
    return leases.holdOrAdd(pin.lease(), ScanLease.on(metadata.leaseAt(pin.snapshot())));
  }

  /** Fails with UNAVAILABLE where silence, and not expiry, may be why no node has it. */
  private boolean isElsewhere(String lease, long planner) {
    if (planner != peers.self() && peers.isAlive(planner)) {
      var answer = peers.call(planner, FIND, lease, TIMEOUT).exceptionally(_ -> false);
      if (Peers.await(answer)) {
        return true;
      }
    }
    metadata.sync();
    SteleException silence = null;
    // Those that seem dead are asked too, since liveness is only a hint.
    Map<Long, CompletableFuture<Boolean>> answers = new LinkedHashMap<>();
    others()
        .sorted(Comparator.comparing(node -> !peers.isAlive(node)))
        .forEach(node -> answers.put(node, peers.call(node, FIND, lease, TIMEOUT)));
    for (var answer : answers.entrySet()) {
      try {
        if (Peers.await(answer.getValue())) {
          return true;
        }
      } catch (SteleException e) {
        silence = peers.isAlive(answer.getKey()) ? e : silence;
      }
    }
    if (silence != null) {
      throw silence;
    }
    return false;
  }

  private Empty keepHere(List<Pin> pins) {
    for (Pin pin : pins) {
      try {
        Leases<ScanLease>.Hold hold = leases.hold(pin.lease());
        (hold == null ? takeUp(pin) : hold).close();
      } catch (SteleException _) {
        // This node was away when the snapshot was taken, which leaves it to the other keeper.
      }
    }
    return PeerMethod.EMPTY;
  }

  private boolean isHere(String lease) {
    try (Leases<ScanLease>.Hold hold = leases.hold(lease)) {
      return hold != null && !hold.value().isClosed();
    }
  }

  private Empty releaseHere(String lease) {
    try (Leases<ScanLease>.Hold hold = leases.holdOrAdd(lease, ScanLease.released())) {
      hold.value().close();
      hold.expireAfter(RETRY_TIME);
    }
    return PeerMethod.EMPTY;
  }

  private <Q> CompletableFuture<?> tell(List<Long> nodes, PeerMethod<Q, Empty> method, Q request) {
    return CompletableFuture.allOf(
        nodes.stream()
            .map(node -> peers.call(node, method, request, TIMEOUT))
            .map(call -> call.exceptionally(_ -> PeerMethod.EMPTY))
            .toArray(CompletableFuture[]::new));
  }

  private List<Long> liveOthers() {
    return others().filter(peers::isAlive).toList();
  }

  private Stream<Long> others() {
    return metadata.snapshot().cluster().nodes().stream()
        .map(Node::id)
        .filter(node -> node != peers.self());
  }
}
