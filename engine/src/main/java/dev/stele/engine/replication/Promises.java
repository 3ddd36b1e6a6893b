package dev.stele.engine.replication;

import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.local.LocalCopies;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The receipts that this node has given in its present epoch, and that a commit may still use. Each
 * pins its segments until it is <i>settled</i>, in one of three ways: the metadata has had all of
 * them, the writer has said that no further commit comes, or the node has voided it through the
 * log. Thread-safe.
 */
final class Promises {
  /**
   * After so many repair steps, and again after as many, the writer is asked what has become of it.
   */
  private static final int PATIENCE_STEPS = 10;

  private final LocalCopies local;
  private final long epoch;
  private final NavigableMap<Long, Open> open = new TreeMap<>();
  private long lastNumber;
  private long voided;

  private static final class Open {
    final Promise promise;
    final Set<SegmentRef> unseen;
    boolean granted;
    boolean forsaken;
    int steps;

    /** No commit after this one uses the receipt. */
    long lastSequence = Long.MAX_VALUE;

    Open(Promise promise) {
      this.promise = promise;
      this.unseen = new HashSet<>(promise.segments());
    }
  }

  Promises(LocalCopies local, long epoch) {
    this.local = local;
    this.epoch = epoch;
  }

  long epoch() {
    return epoch;
  }

  /** Begins a promise, which stays whatever happens until it is granted or withdrawn. */
  synchronized Promise open(long writer, long write, List<SegmentRef> segments) {
    Promise promise = new Promise(++lastNumber, writer, write, segments);
    local.pin(segments);
    open.put(promise.number(), new Open(promise));
    return promise;
  }

  /** Says that the copies are in place, so that the promise can be settled from now on. */
  synchronized CopyRequest.Grant grant(Promise promise) {
    Open entry = open.get(promise.number());
    if (entry != null) {
      entry.granted = true;
    }
    return new CopyRequest.Grant(epoch, promise.number());
  }

  /** Ends a promise that no commit can use, other than those that this node has applied. */
  synchronized void withdraw(Promise promise) {
    if (open.remove(promise.number()) != null) {
      local.unpin(promise.segments());
    }
  }

  /** Notes a writer's word that no commit after this sequence uses a receipt. */
  synchronized void end(CopyRequest.Grant grant, long sequence) {
    Open entry = open.get(grant.number());
    if (entry != null && grant.epoch() == epoch) {
      entry.lastSequence = sequence;
    }
  }

  /**
   * Removes the promises that are settled. The caller unpins their segments.
   *
   * @param committed whether a snapshot up to this sequence has had a segment
   */
  synchronized List<Promise> takeSettled(long sequence, Predicate<SegmentRef> committed) {
    List<Promise> settled = new ArrayList<>();
    for (Open entry : open.values()) {
      entry.unseen.removeIf(committed);
      long number = entry.promise.number();
      if (entry.granted
          && (entry.unseen.isEmpty() || entry.lastSequence <= sequence || number <= voided)) {
        settled.add(entry.promise);
      }
    }
    settled.forEach(promise -> open.remove(promise.number()));
    return settled;
  }

  /** The segments of the promises that are not settled. */
  synchronized Set<SegmentRef> segments() {
    Set<SegmentRef> segments = new HashSet<>();
    open.values().forEach(entry -> segments.addAll(entry.promise.segments()));
    return segments;
  }

  /** Counts a step, and returns the promises whose writers are due to be asked. */
  synchronized List<Promise> overdue() {
    List<Promise> overdue = new ArrayList<>();
    for (Open entry : open.values()) {
      if (entry.granted && !entry.forsaken && ++entry.steps % PATIENCE_STEPS == 0) {
        overdue.add(entry.promise);
      }
    }
    return overdue;
  }

  /** Notes promises whose writers have gone, or do not know how their commit ended. */
  synchronized void forsake(Collection<Promise> promises) {
    for (Promise promise : promises) {
      Open entry = open.get(promise.number());
      if (entry != null) {
        entry.forsaken = true;
      }
    }
  }

  /** The highest number to void without harm to a running write, or 0 if none needs to be. */
  synchronized long dueFence() {
    long fence = 0;
    for (Open entry : open.values()) {
      if (!entry.forsaken) {
        break;
      }
      fence = entry.promise.number();
    }
    return fence > voided ? fence : 0;
  }

  /** Notes a fence that this node has applied. */
  synchronized void fenced(long number) {
    voided = Math.max(voided, number);
  }
}
