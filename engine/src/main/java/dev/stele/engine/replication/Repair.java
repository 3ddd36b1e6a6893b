package dev.stele.engine.replication;

import static java.util.stream.Collectors.groupingBy;

import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.HolderCommand.Surplus;
import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TabletPlace;
import dev.stele.engine.storage.file.Tier;
import dev.stele.engine.storage.local.LocalCopies;
import dev.stele.engine.storage.local.TierPolicy;
import dev.stele.engine.storage.tablet.HolderFeed;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings what this node holds to what belongs on it: it copies what it lacks, and gives up a copy
 * only once all the tablet's replicas have shown theirs to be sound. Every node looks after itself,
 * and only at the segments that something has happened to. Not thread-safe.
 */
final class Repair {
  private static final Logger LOG = LoggerFactory.getLogger(Repair.class);

  private final Metadata metadata;
  private final Peers peers;
  private final LocalCopies local;
  private final Promises promises;
  private final TierPolicy tiers;
  private final HolderFeed feed;
  private final Fetcher fetcher;
  private final Reporter reporter;
  private final Placements placements = new Placements();
  private final Backlog lacking = new Backlog();
  private final Backlog surplus = new Backlog();

  /** Segments that a write still had in hand when they were last looked at. */
  private Set<SegmentRef> deferred = Set.of();

  private List<Long> alive = List.of();

  Repair(Metadata metadata, Peers peers, SegmentStore store, Promises promises, Clock clock) {
    this.metadata = metadata;
    this.peers = peers;
    this.local = store.local();
    this.promises = promises;
    this.tiers = new TierPolicy(local.files(), clock);
    this.feed = new HolderFeed(metadata);
    this.fetcher = new Fetcher(local, store);
    this.reporter = new Reporter(metadata, local, promises, peers.self());
  }

  /** Does a bounded amount of the work that is due. */
  void step() {
    Snapshot snapshot = survey();
    if (snapshot.cluster().find(peers.self()).isEmpty()) {
      return;
    }
    askWriters();
    fetch(lacking.nextBatch(), snapshot.holders());
    List<SegmentRef> spare = surplus.nextBatch();
    // Those that are given up are touched, and so leave the list.
    spare.forEach(surplus::rest);
    try {
      reporter.flush(confirm(spare));
    } catch (SteleException e) {
      LOG.debug("The report on this node's copies will be made again: {}", e.getMessage());
    }
  }

  /** Sorts the segments that something has happened to, and returns the snapshot that it used. */
  private Snapshot survey() {
    List<HolderFeed.Change> changes = feed.take();
    Snapshot snapshot = metadata.snapshot();
    Holders holders = snapshot.holders();
    Set<SegmentRef> touched = new HashSet<>();
    changes.forEach(change -> touched.addAll(change.holders().touched()));
    List<Promise> settled =
        promises.takeSettled(snapshot.sequence(), it -> holders.has(it) || touched.contains(it));
    settled.forEach(promise -> touched.addAll(promise.segments()));
    touched.addAll(local.takeDamaged());
    touched.addAll(deferred);
    boolean moved = placements.update(snapshot);
    if (moved || changes.stream().anyMatch(HolderFeed.Change::whole)) {
      touched.addAll(holders.segments());
      touched.addAll(lacking.segments());
      touched.addAll(surplus.segments());
    }
    Set<SegmentRef> inHand = promises.segments();
    inHand.retainAll(touched);
    deferred = inHand;
    // These belong on no replica until they are sealed.
    snapshot.jobs().unsealed().forEach(touched::remove);
    touched.stream().filter(it -> !inHand.contains(it)).forEach(it -> examine(it, holders));
    settled.forEach(promise -> local.unpin(promise.segments()));
    followLiveness(snapshot);
    return snapshot;
  }

  private void examine(SegmentRef segment, Holders holders) {
    long self = peers.self();
    List<Long> replicas =
        holders.has(segment) ? placements.replicas(segment.tabletId()) : List.of();
    List<Long> sound = holders.sound(segment);
    boolean belongs = replicas.contains(self);
    boolean held = holders.of(segment).contains(self);
    boolean inOrder = sound.contains(self) && local.isSound(segment);
    boolean spare = held && !belongs && !replicas.isEmpty() && sound.containsAll(replicas);
    lacking.set(segment, (belongs || (held && !spare)) && !inOrder && !reporter.claim(segment));
    surplus.set(segment, spare);
  }

  private void followLiveness(Snapshot snapshot) {
    List<Long> now =
        snapshot.cluster().backends().stream().map(Node::id).filter(peers::isAlive).toList();
    if (!now.equals(alive)) {
      alive = now;
      lacking.wake();
      surplus.wake();
    }
  }

  /** Finds the receipts whose writers will not say how their commits ended. */
  private void askWriters() {
    promises.overdue().stream()
        .collect(groupingBy(Promise::writer))
        .forEach(
            (writer, overdue) -> {
              var asked = new Replicator.Writes(overdue.stream().map(Promise::write).toList());
              var _ =
                  peers
                      .call(writer, Replicator.RUNNING, asked, Replicator.NOTICE_TIMEOUT)
                      .handle((running, failure) -> failure == null ? running.ids() : List.of())
                      .thenAccept(
                          running ->
                              promises.forsake(
                                  overdue.stream()
                                      .filter(promise -> !running.contains(promise.write()))
                                      .toList()));
            });
  }

  private void fetch(List<SegmentRef> batch, Holders holders) {
    if (batch.isEmpty()) {
      return;
    }
    local.pin(batch);
    try {
      List<SegmentRef> needed = new ArrayList<>();
      for (SegmentRef segment : batch) {
        // A read may have failed for a passing cause, such as a lack of file descriptors.
        boolean held = holders.of(segment).contains(peers.self());
        if (!local.isSound(segment) && !(held && local.verify(segment))) {
          needed.add(segment);
        }
      }
      // Waiting for a silent node uses up a step's patience, and must not starve the rest.
      needed.sort(Comparator.comparing(segment -> !hasLiveSource(segment, holders)));
      needed.stream().collect(groupingBy(this::tier)).forEach((to, all) -> fetcher.fetch(all, to));
      for (SegmentRef segment : batch) {
        boolean listed = holders.sound(segment).contains(peers.self());
        if (listed ? !local.isSound(segment) : !reporter.claim(segment)) {
          lacking.rest(segment);
          if (listed) {
            reporter.noteDamaged(segment);
          }
        }
      }
    } finally {
      local.unpin(batch);
    }
  }

  private boolean hasLiveSource(SegmentRef segment, Holders holders) {
    return holders.sound(segment).stream()
        .anyMatch(node -> node != peers.self() && peers.isAlive(node));
  }

  /** Those of the segments of which every replica has just read its own copy and found it sound. */
  private List<Surplus> confirm(List<SegmentRef> spare) {
    Map<Long, List<SegmentRef>> byKeeper = new HashMap<>();
    for (SegmentRef segment : spare) {
      for (long keeper : placements.replicas(segment.tabletId())) {
        byKeeper.computeIfAbsent(keeper, _ -> new ArrayList<>()).add(segment);
      }
    }
    Set<SegmentRef> doubtful = new HashSet<>();
    byKeeper.forEach((keeper, segments) -> doubtful.addAll(unsound(keeper, segments)));
    return spare.stream()
        .filter(segment -> !doubtful.contains(segment))
        .map(segment -> new Surplus(segment, placements.replicas(segment.tabletId())))
        .toList();
  }

  private List<SegmentRef> unsound(long keeper, List<SegmentRef> segments) {
    try {
      SegmentReads.Segments asked = new SegmentReads.Segments(segments);
      return peers.isAlive(keeper)
          ? peers.ask(keeper, SegmentReads.VERIFY, asked, SegmentReads.VERIFY_TIMEOUT).segments()
          : segments;
    } catch (SteleException _) {
      return segments;
    }
  }

  private Tier tier(SegmentRef segment) {
    TabletPlace tablet = placements.find(segment.tabletId());
    return tablet == null ? Tier.HOT : tiers.of(tablet.partition());
  }
}
