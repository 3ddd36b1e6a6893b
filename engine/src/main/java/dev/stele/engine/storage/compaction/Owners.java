package dev.stele.engine.storage.compaction;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.DiskSpace;
import dev.stele.engine.cluster.PeerMethod;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.Cluster;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Receipts;
import dev.stele.engine.metadata.TabletPlace;
import dev.stele.engine.storage.file.ReservingSegmentFiles;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.file.Tier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Says which node compacts a tablet, and hands it the work that is asked for elsewhere. Two nodes
 * that disagree only waste work, since the second commit finds its inputs gone. Thread-safe.
 */
final class Owners {
  private static final PeerMethod<Order, PeerMethod.Empty> ORDER =
      new PeerMethod<>("compact", Order.class, PeerMethod.Empty.class);

  private final Metadata metadata;
  private final Peers peers;
  private final SegmentFiles files;
  private final Consumer<Order> worker;

  /** What can be asked for. */
  enum Work {
    FULL,
    INDEXES,
    OVERDUE
  }

  /** Work on some tablets of a table, as of a snapshot. */
  record Order(Work work, long tableId, Set<Long> tablets, long sequence) {}

  Owners(Metadata metadata, Peers peers, SegmentFiles files, Consumer<Order> worker) {
    this.metadata = metadata;
    this.peers = peers;
    this.files = files;
    this.worker = worker;
  }

  /** Takes other nodes' orders from now on. */
  void serve() {
    peers.serve(
        ORDER,
        (_, order) -> {
          if (metadata.snapshot().sequence() < order.sequence()) {
            metadata.sync();
          }
          worker.accept(order);
          return PeerMethod.EMPTY;
        });
  }

  /** Tells the tablets that this node compacts, if enough replicas could take the output. */
  Predicate<TabletPlace> mine() {
    Cluster cluster = metadata.snapshot().cluster();
    LongPredicate isAble = ability();
    return tablet -> {
      List<Long> able = tablet.replicas(cluster).stream().filter(isAble::test).toList();
      return able.size() >= tablet.quorum(cluster, Receipts.Purpose.COMPACTION)
          && able.getFirst() == peers.self();
    };
  }

  /** Has each tablet's owner do the work, all at once, and waits. */
  void order(Work work, long tableId, Stream<TabletPlace> tablets, Duration timeout) {
    long sequence = metadata.snapshot().sequence();
    LongPredicate isAble = ability();
    Map<Long, Order> orders = new HashMap<>();
    tablets.forEach(
        tablet ->
            orders
                .computeIfAbsent(
                    owner(tablet, isAble), _ -> new Order(work, tableId, new HashSet<>(), sequence))
                .tablets()
                .add(tablet.id()));
    Order own = orders.remove(peers.self());
    List<CompletableFuture<?>> calls = new ArrayList<>();
    orders.forEach((node, order) -> calls.add(peers.call(node, ORDER, order, timeout)));
    if (own != null) {
      worker.accept(own);
    }
    calls.forEach(Peers::await);
    if (!calls.isEmpty()) {
      metadata.sync();
    }
  }

  /** If no replica is able, the first is asked all the same, and gives its reason. */
  private long owner(TabletPlace tablet, LongPredicate isAble) {
    List<Long> replicas = tablet.replicas(metadata.snapshot().cluster());
    return Stream.concat(replicas.stream().filter(isAble::test), replicas.stream())
        .findFirst()
        .orElseThrow(
            () -> new SteleException(ErrorCode.UNAVAILABLE, "There is no backend for " + tablet));
  }

  /** Whether a node lives and has room. It asks about each node once, and is not thread-safe. */
  private LongPredicate ability() {
    Map<Long, Boolean> known = new HashMap<>();
    return node -> known.computeIfAbsent(node, this::isAble);
  }

  private boolean isAble(long node) {
    DiskSpace disk = node == peers.self() ? files.space(Tier.HOT) : peers.status(node).disk();
    return peers.isAlive(node) && !ReservingSegmentFiles.isLow(disk);
  }
}
