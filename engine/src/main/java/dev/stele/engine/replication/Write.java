package dev.stele.engine.replication;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Receipts;
import dev.stele.engine.metadata.Receipts.Receipt;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TabletPlace;
import dev.stele.engine.replication.CopyRequest.Grant;
import dev.stele.engine.storage.compaction.OutputCopies;
import dev.stele.engine.storage.local.LocalCopies;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the segments of one load or compaction from this node, which built them, to their replicas
 * and into the metadata. It may copy in several steps, and submit again after a refusal. Not
 * thread-safe.
 */
public final class Write implements OutputCopies {
  private final long id;
  private final TableDescriptor table;
  private final Metadata metadata;
  private final Couriers couriers;
  private final LocalCopies local;
  private final Promises promises;
  private final Runnable onClose;
  private final Set<SegmentRef> copied = new HashSet<>();
  private final List<Share> shares = new ArrayList<>();

  /** They keep the segments here, for late replicas to pull and for a commit in doubt. */
  private final List<Promise> own = new ArrayList<>();

  private boolean inDoubt;

  /** A snapshot that has every commit of this write; 0 if there is none. */
  private long committedBy;

  /** The segments that one replica was asked to keep. */
  private record Share(long node, List<SegmentRef> segments, CompletableFuture<Grant> grant) {}

  Write(
      long id,
      TableDescriptor table,
      Metadata metadata,
      Couriers couriers,
      LocalCopies local,
      Promises promises,
      Runnable onClose) {
    this.id = id;
    this.table = table;
    this.metadata = metadata;
    this.couriers = couriers;
    this.local = local;
    this.promises = promises;
    this.onClose = onClose;
  }

  /**
   * Returns once each tablet's quorum has the synced segments, or fails with UNAVAILABLE. It passes
   * over those that it has copied, and those that the metadata has.
   */
  public void copy(List<SegmentRef> segments) {
    copy(segments, List.of());
  }

  @Override
  public void copy(List<SegmentRef> segments, List<SegmentRef> replaced) {
    Snapshot snapshot = metadata.snapshot();
    List<SegmentRef> fresh =
        segments.stream()
            .filter(it -> !copied.contains(it) && !snapshot.holders().has(it))
            .toList();
    if (fresh.isEmpty()) {
      return;
    }
    // The table may have got partitions since the write began.
    Map<Long, TabletPlace> tablets =
        TabletPlace.of(snapshot.sameTable(table.name(), table.id()).descriptor(), fresh);
    Quorum quorum =
        new Quorum(snapshot.cluster(), tablets.values(), snapshot.holders().mostCopies(replaced));
    Map<Long, List<SegmentRef>> byNode = new HashMap<>();
    for (SegmentRef segment : fresh) {
      TabletPlace tablet = Objects.requireNonNull(tablets.get(segment.tabletId()));
      for (long node : tablet.replicas(snapshot.cluster())) {
        byNode.computeIfAbsent(node, _ -> new ArrayList<>()).add(segment);
      }
    }
    hold(fresh, byNode.remove(couriers.self()));
    if (!byNode.isEmpty()) {
      send(byNode, quorum);
    }
    copied.addAll(fresh);
  }

  /** Makes this node the only holder of new segments, whether or not it is their replica. */
  public void keepHere(List<SegmentRef> segments) {
    hold(segments, segments);
    copied.addAll(segments);
  }

  @Override
  public void submit(Consumer<Receipts> commit) {
    List<Receipt> receipts = new ArrayList<>();
    for (Share share : shares) {
      if (share.grant().state() == Future.State.SUCCESS) {
        Grant grant = share.grant().resultNow();
        receipts.add(Receipt.of(share.node(), grant.epoch(), grant.number(), share.segments()));
      }
    }
    boolean earlierDoubt = inDoubt;
    boolean refused = false;
    // Whatever else goes wrong from here on, the commit may have happened.
    inDoubt = true;
    try {
      commit.accept(new Receipts(receipts));
      inDoubt = earlierDoubt;
      committedBy = metadata.snapshot().sequence();
    } catch (SteleException e) {
      refused = e.code() != ErrorCode.OUTCOME_UNKNOWN;
      inDoubt = earlierDoubt || !refused;
      throw e;
    } finally {
      if (!refused) {
        local.adopt(copied);
      }
    }
  }

  /** After a commit in doubt, each node that has a copy finds out for itself. */
  @Override
  public void close() {
    onClose.run();
    List<Promise> kept = List.copyOf(own);
    if (inDoubt) {
      kept.forEach(promises::grant);
    } else {
      shares.stream().filter(share -> share.node() != couriers.self()).forEach(this::release);
      var _ =
          CompletableFuture.allOf(
                  shares.stream().map(Share::grant).toArray(CompletableFuture<?>[]::new))
              .whenComplete((_, _) -> kept.forEach(promises::withdraw));
    }
    own.clear();
    shares.clear();
    copied.clear();
  }

  /** Keeps the segments while the write lasts, and gives a receipt for those that are to stay. */
  private void hold(List<SegmentRef> segments, @Nullable List<SegmentRef> staying) {
    Promise promise = promises.open(couriers.self(), id, segments);
    own.add(promise);
    if (staying != null) {
      Grant grant = new Grant(promises.epoch(), promise.number());
      shares.add(new Share(couriers.self(), staying, CompletableFuture.completedFuture(grant)));
    }
  }

  private void send(Map<Long, List<SegmentRef>> byNode, Quorum quorum) {
    Map<Long, CompletableFuture<Grant>> calls = couriers.send(id, byNode);
    byNode.forEach(
        (node, segments) ->
            shares.add(new Share(node, segments, Objects.requireNonNull(calls.get(node)))));
    quorum.await(calls, couriers::isPrompt);
    calls.forEach(
        (node, call) -> {
          if (!call.isDone()) {
            couriers.noteLate(node, call);
          }
        });
  }

  /** A replica whose segments were all committed in good time needs no word. */
  private void release(Share share) {
    Holders holders = metadata.snapshot().holders();
    if (!share.grant().isDone() || !share.segments().stream().allMatch(holders::has)) {
      long sequence = committedBy;
      var _ = share.grant().thenAccept(grant -> couriers.end(share.node(), grant, sequence));
    }
  }
}
