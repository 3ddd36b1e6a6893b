package dev.stele.engine.exec.scan;

import dev.stele.engine.expression.RowFilter;
import dev.stele.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * One worker's filters for one scan. It measures them as they run and puts first those that remove
 * the most rows for their time, and it rests runtime filters that remove too few.
 */
final class FilterChain {
  private static final int BATCHES_BETWEEN_REVIEWS = 32;
  private static final int EARLY_REVIEWS = 4;
  private static final int BATCHES_TO_REST = 64;
  private static final int ROWS_TO_JUDGE = 2 * Batch.MAX_ROWS;
  private static final double LEAST_USEFUL_SHARE = 0.25;

  /** What the chain may do with a filter. */
  enum Freedom {
    /** It can fail, so it runs last, on the rows that all the others passed. */
    FIXED,
    MOVABLE,
    /** A join repeats its work, so it may be left out. */
    OPTIONAL
  }

  private static final class Step {
    final RowFilter filter;
    final Freedom freedom;
    final LongAdder removed;
    long rowsIn;
    long rowsOut;
    long nanos;
    long restingUntil;

    Step(RowFilter filter, Freedom freedom, LongAdder removed) {
      this.filter = filter;
      this.freedom = freedom;
      this.removed = removed;
    }

    double nanosPerRemovedRow() {
      if (freedom == Freedom.FIXED) {
        return Double.POSITIVE_INFINITY;
      }
      // A step that no row has reached has nothing to show, and stays behind.
      return rowsIn == 0 ? Double.MAX_VALUE : (nanos + 1.0) / (rowsIn - rowsOut + 1.0);
    }
  }

  private final List<Step> steps = new ArrayList<>();
  private long batches;

  /**
   * Adds a filter.
   *
   * @param removed counts the rows it removes
   */
  void add(RowFilter filter, Freedom freedom, LongAdder removed) {
    steps.add(new Step(filter, freedom, removed));
    steps.sort(Comparator.comparing(step -> step.freedom == Freedom.FIXED));
  }

  /** A chain of the same filters, which it measures and orders for itself. */
  FilterChain copy() {
    FilterChain copy = new FilterChain();
    steps.forEach(step -> copy.add(step.filter, step.freedom, step.removed));
    return copy;
  }

  Batch apply(Batch input) {
    batches++;
    Batch batch = input;
    long time = System.nanoTime();
    for (int i = 0; i < steps.size() && batch.size() > 0; i++) {
      Step step = steps.get(i);
      if (step.restingUntil > batches) {
        continue;
      }
      int[] rows = batch.scratch().ints();
      int count = step.filter.select(batch, rows);
      long now = System.nanoTime();
      record(step, batch.size(), count, now - time);
      time = now;
      batch = batch.filter(rows, count);
    }
    if (batches <= EARLY_REVIEWS || batches % BATCHES_BETWEEN_REVIEWS == 0) {
      steps.sort(Comparator.comparingDouble(Step::nanosPerRemovedRow));
    }
    return batch;
  }

  private void record(Step step, int rowsIn, int rowsOut, long nanos) {
    step.removed.add(rowsIn - rowsOut);
    // Old measurements fade, so that a pause or a cold start does not decide the order for good.
    step.nanos += nanos - (step.nanos >> 3);
    step.rowsIn += rowsIn - (step.rowsIn >> 3);
    step.rowsOut += rowsOut - (step.rowsOut >> 3);
    if (step.freedom == Freedom.OPTIONAL
        && step.rowsIn >= Math.min(ROWS_TO_JUDGE, 4L * rowsIn)
        && step.rowsOut > step.rowsIn * (1 - LEAST_USEFUL_SHARE)) {
      step.restingUntil = batches + BATCHES_TO_REST;
    }
  }
}
