package dev.stele.engine.monitor;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;

/** How long the pieces of one kind of work took, and how many failed. Thread-safe. */
public final class Durations {
  public static final List<Long> BOUNDS_MILLIS =
      List.of(1L, 5L, 25L, 100L, 500L, 2500L, 10_000L, 60_000L, 300_000L);

  /** For each bound, and last for none, the pieces that took longer than the bound before it. */
  private final AtomicLongArray counts = new AtomicLongArray(BOUNDS_MILLIS.size() + 1);

  private final LongAdder millis = new LongAdder();
  private final LongAdder failures = new LongAdder();

  void add(long elapsedMillis, boolean failed) {
    int found = Collections.binarySearch(BOUNDS_MILLIS, elapsedMillis);
    counts.incrementAndGet(found < 0 ? ~found : found);
    millis.add(elapsedMillis);
    failures.add(failed ? 1 : 0);
  }

  /** How many took at most each bound, and last how many there were. */
  public long[] cumulativeCounts() {
    long[] sums = new long[counts.length()];
    Arrays.setAll(sums, counts::get);
    Arrays.parallelPrefix(sums, Long::sum);
    return sums;
  }

  public long totalMillis() {
    return millis.sum();
  }

  public long failures() {
    return failures.sum();
  }
}
