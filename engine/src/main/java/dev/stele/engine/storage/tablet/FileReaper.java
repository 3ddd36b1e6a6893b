package dev.stele.engine.storage.tablet;

import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.storage.local.LocalCopies;
import dev.stele.engine.storage.local.Stocktaking;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Removes this node's copy of a segment once the node holds it neither in the latest snapshot nor
 * in one that any node has leased. A copy that a commit may yet name is pinned, and so stays.
 * Thread-safe.
 */
public final class FileReaper {
  private final Metadata metadata;
  private final SegmentStore store;
  private final LocalCopies local;
  private final long self;
  private final HolderFeed feed;
  private final long startSequence;

  /**
   * The segments as of the last change that was taken, each with a snapshot no later than its
   * first.
   */
  private final Map<SegmentRef, Long> births = new HashMap<>();

  private final Map<SegmentRef, Span> retired = new LinkedHashMap<>();
  private final Set<SegmentRef> lacking;
  private Set<Long> unreadable;
  private Set<Long> leftOver;
  private Holders followed;
  private long tidiedSequence;

  /** The snapshots that may need a copy: none before {@code from}, nor any from {@code to} on. */
  private record Span(long from, long to) {
    static final Span NONE = new Span(0, 0);
  }

  /**
   * Create it once the node has applied the start of its new epoch, which voids its receipts.
   *
   * @param stock what it found then
   */
  public FileReaper(Metadata metadata, SegmentStore store, long self, Stocktaking stock) {
    this.metadata = metadata;
    this.store = store;
    this.local = store.local();
    this.self = self;
    this.leftOver = stock.unused();
    this.unreadable = stock.unreadable();
    this.lacking = new HashSet<>(stock.lacking());
    this.followed = metadata.snapshot().holders();
    this.feed = new HolderFeed(metadata);
    this.startSequence = metadata.snapshot().sequence();
  }

  /** Removes the files, and drops the cached pages, that nothing can read any more. */
  public synchronized void reap() {
    List<SegmentRef> unpinned = local.takeUnpinned();
    Holders current = metadata.snapshot().holders();
    feed.take().forEach(this::follow);
    // Only the feed retires a copy that has been held, since only it knows which snapshots read it.
    // It may be a command behind the current holders, or any number ahead.
    unpinned.stream()
        .filter(segment -> !holds(current, segment) && !holds(followed, segment))
        .forEach(segment -> retired.putIfAbsent(segment, Span.NONE));
    List<SegmentRef> unread = new ArrayList<>();
    retired.forEach(
        (segment, span) -> {
          if (span.from() == span.to() || !metadata.isLeased(span.from(), span.to())) {
            unread.add(segment);
          }
        });
    unread.forEach(retired::remove);
    Snapshot latest = metadata.snapshot();
    if (latest.sequence() != tidiedSequence || !unread.isEmpty()) {
      tidiedSequence = latest.sequence();
      store.forget(unread.stream().filter(each -> !latest.holders().has(each)).toList(), latest);
    }
    unread.forEach(segment -> local.removeUnless(segment, this::isNeeded));
    if (!leftOver.isEmpty() && !metadata.isLeased(0, startSequence)) {
      leftOver.forEach(local::discard);
      leftOver = Set.of();
    }
    lacking.removeIf(segment -> local.isSound(segment) || !isNeeded(segment));
    if (lacking.isEmpty()) {
      unreadable.forEach(local::discard);
      unreadable = Set.of();
    }
  }

  /** A node that was dropped from the cluster keeps what it has, which may be a last copy. */
  private boolean isNeeded(SegmentRef segment) {
    Snapshot latest = metadata.snapshot();
    return holds(latest.holders(), segment) || latest.cluster().find(self).isEmpty();
  }

  private boolean holds(Holders holders, SegmentRef segment) {
    return holders.of(segment).contains(self);
  }

  private void follow(HolderFeed.Change change) {
    Holders holders = change.holders();
    followed = holders;
    if (!change.whole()) {
      holders
          .touched()
          .forEach(each -> follow(each, holders, change.sequence(), change.sequence()));
      return;
    }
    Set<SegmentRef> all = new HashSet<>(births.keySet());
    all.addAll(holders.segments());
    all.addAll(local.segments());
    all.forEach(segment -> follow(segment, holders, 0, change.sequence()));
  }

  private void follow(SegmentRef segment, Holders holders, long earliest, long sequence) {
    long birth = births.computeIfAbsent(segment, _ -> earliest);
    if (!holders.has(segment)) {
      births.remove(segment);
      retired.put(segment, new Span(birth, sequence));
    } else if (holds(holders, segment)) {
      retired.remove(segment);
    } else if (local.has(segment)) {
      retired.put(segment, new Span(birth, sequence));
    }
  }
}
