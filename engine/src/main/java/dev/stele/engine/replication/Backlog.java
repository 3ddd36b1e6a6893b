package dev.stele.engine.replication;

import dev.stele.engine.metadata.SegmentRef;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Segments that wait for work which takes reading them, and so is done in batches. Those whose work
 * failed rest for a number of steps that doubles while failures go on. Not thread-safe.
 */
final class Backlog {
  private static final long BATCH_BYTES = 64 << 20;
  private static final int BATCH_SEGMENTS = 2048;
  private static final int LONGEST_REST_STEPS = 128;

  private final Set<SegmentRef> due = new LinkedHashSet<>();
  private final Set<SegmentRef> resting = new LinkedHashSet<>();
  private int rest = 1;
  private int stepsLeft;

  /** Has a segment wait, or takes it off the list. */
  void set(SegmentRef segment, boolean waits) {
    resting.remove(segment);
    if (waits) {
      due.add(segment);
    } else {
      due.remove(segment);
    }
  }

  /** All that wait, resting or not. */
  List<SegmentRef> segments() {
    return Stream.concat(due.stream(), resting.stream()).toList();
  }

  void rest(SegmentRef segment) {
    resting.add(segment);
  }

  /** Ends the rest, since what made the work fail may have changed. */
  void wake() {
    rest = 1;
    stepsLeft = 0;
  }

  /** Counts a step, and takes its segments off the list. */
  List<SegmentRef> nextBatch() {
    if (resting.isEmpty()) {
      rest = due.isEmpty() ? 1 : rest;
    } else if (--stepsLeft <= 0) {
      due.addAll(resting);
      resting.clear();
      rest = Math.min(rest * 2, LONGEST_REST_STEPS);
      stepsLeft = rest;
    }
    List<SegmentRef> batch = new ArrayList<>();
    long bytes = 0;
    for (Iterator<SegmentRef> segments = due.iterator();
        segments.hasNext() && bytes < BATCH_BYTES && batch.size() < BATCH_SEGMENTS; ) {
      batch.add(segments.next());
      bytes += batch.getLast().length();
      segments.remove();
    }
    return batch;
  }
}
