package dev.stele.engine.storage.compaction;

import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.storage.segment.SegmentTask;
import dev.stele.engine.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Chooses the segments of a tablet to merge. They are always neighbours, which keeps rows in order
 * of arrival. A merge must make its largest input several times larger, so a row is rewritten a
 * number of times that is logarithmic in the size of a full segment.
 */
final class SizeTiers {
  private static final int FULL_ROWS = SegmentTask.FULL_ROWS;
  private static final int FAN_IN = 8;
  private static final int BUSY_GROWTH = 4;
  private static final double QUIET_GROWTH = 1.5;
  private static final double BUSY_DEAD_SHARE = 0.4;
  private static final double QUIET_DEAD_SHARE = 0.1;

  /** Rewriting this many rows costs about as much as the commit. */
  private static final int TRIVIAL_ROWS = 4 * Batch.MAX_ROWS;

  private static final int MAX_INPUTS = 512;
  private static final int CROWDED_SURPLUS = 24;
  private static final int BEHIND_SURPLUS = 120;

  private final List<SegmentState> segments;
  private final long[] sizes;

  /** How much rewriting is worth while. */
  enum Effort {
    /** The tablet is being written to. */
    BUSY,
    /** It has not been for a while. */
    QUIET,
    /** As few segments as can be, and no dead row. */
    FULL
  }

  /** The segments of a tablet. Those that are {@code full} count so, however few their rows. */
  SizeTiers(List<SegmentState> segments, Set<SegmentRef> full) {
    this.segments = List.copyOf(segments);
    this.sizes =
        segments.stream()
            .mapToLong(each -> full.contains(each.ref()) ? FULL_ROWS + 1 : size(each))
            .toArray();
  }

  /** A quick test that every tablet that {@link #isBehind} passes. */
  static boolean mayBeBehind(int segmentCount) {
    return segmentCount > BEHIND_SURPLUS;
  }

  /** Whether writers should wait for compaction. */
  boolean isBehind() {
    return surplus() > BEHIND_SURPLUS;
  }

  /** Runs of segments, each to be rewritten as one. */
  List<List<SegmentState>> runs(Effort effort) {
    List<List<SegmentState>> runs = new ArrayList<>();
    for (int from = 0; from < sizes.length; ) {
      int to = longestRun(from, effort);
      if (to > from) {
        runs.add(segments.subList(from, to));
      }
      from = Math.max(to, from + 1);
    }
    return runs.isEmpty() && surplus() > CROWDED_SURPLUS ? List.of(smallestRun()) : runs;
  }

  /** The end of the longest run from here that is worth rewriting, or {@code from} if none is. */
  private int longestRun(int from, Effort effort) {
    int end = hasManyDead(segments.get(from), effort) ? from + 1 : from;
    long total = sizes[from];
    long largest = total;
    for (int next = from + 1; next < Math.min(sizes.length, from + MAX_INPUTS); next++) {
      total += sizes[next];
      largest = Math.max(largest, sizes[next]);
      if (total > FULL_ROWS) {
        break;
      }
      boolean grows = total >= largest * QUIET_GROWTH;
      boolean pays =
          switch (effort) {
            case BUSY ->
                (next + 1 - from >= FAN_IN && total >= largest * BUSY_GROWTH)
                    || (grows && total >= FULL_ROWS / 2);
            case QUIET -> grows || total <= TRIVIAL_ROWS;
            case FULL -> true;
          };
      end = pays ? next + 1 : end;
    }
    return end;
  }

  /** For sizes so uneven that no run grows enough. A surplus means that this one fits a segment. */
  private List<SegmentState> smallestRun() {
    int best = 0;
    long least = Long.MAX_VALUE;
    long total = 0;
    for (int last = 0; last < sizes.length; last++) {
      total += sizes[last] - (last >= FAN_IN ? sizes[last - FAN_IN] : 0);
      if (last >= FAN_IN - 1 && total < least) {
        least = total;
        best = last + 1 - FAN_IN;
      }
    }
    return segments.subList(best, best + FAN_IN);
  }

  /** How many runs of small segments there are to choose from. Large ones hide no backlog. */
  private int surplus() {
    int runs = 0;
    int streak = 0;
    for (long size : sizes) {
      streak = size <= FULL_ROWS / FAN_IN ? streak + 1 : 0;
      runs += streak >= FAN_IN ? 1 : 0;
    }
    return runs;
  }

  private static boolean hasManyDead(SegmentState segment, Effort effort) {
    long dead = segment.deadRows();
    long rows = segment.ref().rowCount();
    return switch (effort) {
      case BUSY -> dead >= TRIVIAL_ROWS && dead >= rows * BUSY_DEAD_SHARE;
      case QUIET -> dead >= rows * QUIET_DEAD_SHARE;
      case FULL -> dead > 0;
    };
  }

  /** The rows that a rewrite keeps. */
  private static long size(SegmentState segment) {
    return segment.ref().rowCount() - segment.deadRows();
  }
}
