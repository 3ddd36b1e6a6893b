package dev.stele.engine.exec.join;

import dev.stele.engine.exec.schedule.Worker;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.RowSorter;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.VectorSource;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Narrows the build rows of a key to the stretch that a join's inequalities allow. The rows are in
 * the order of the first inequality's value. For each inequality there is a limit at each place,
 * which ascends within a key: the least value from there on if the probe side caps it, and
 * otherwise the greatest up to there. The stretch may hold rows that do not match. Immutable.
 */
final class RangeIndex {
  /** Testing fewer pairs is quicker than searching for them. */
  static final int LEAST_ROWS_PER_KEY = 16;

  private final List<Boolean> caps;
  private final long[][] limits;

  private RangeIndex(List<Boolean> caps, long[][] limits) {
    this.caps = caps;
    this.limits = limits;
  }

  /**
   * Reorders the rows of each key. Null, and they stay as they are, if no inequality can be used.
   *
   * @param rows those of a {@link JoinTable}, with its starts
   */
  static @Nullable RangeIndex build(
      RangeBounds bounds, List<VectorSource> payload, int[] rows, int[] starts, Worker worker) {
    List<Boolean> caps = bounds.capsBuild();
    long[][] values = caps.isEmpty() ? null : evaluate(bounds, payload, rows, worker);
    if (values == null) {
      return null;
    }
    long[] keys = new long[rows.length];
    for (int key = 0; key + 1 < starts.length; key++) {
      Arrays.fill(keys, starts[key], starts[key + 1], key);
    }
    int[] order =
        RowSorter.ascending(
            List.of(
                LongVector.of(rows.length, keys, null),
                LongVector.of(rows.length, values[0], null)),
            rows.length);
    int[] listed = rows.clone();
    Arrays.setAll(rows, at -> listed[order[at]]);
    long[][] limits = new long[caps.size()][rows.length];
    for (int i = 0; i < limits.length; i++) {
      long[] unsorted = values[i];
      Arrays.setAll(limits[i], at -> unsorted[order[at]]);
      for (int key = 0; key + 1 < starts.length; key++) {
        accumulate(limits[i], starts[key], starts[key + 1], caps.get(i));
      }
    }
    return new RangeIndex(caps, limits);
  }

  /** Narrows {@code [from[i], to[i])}, the places of the key of probe row {@code rows[i]}. */
  void narrow(List<LongVector> probe, int[] rows, int count, int[] from, int[] to) {
    for (int bound = 0; bound < limits.length; bound++) {
      long[] values = probe.get(bound).values();
      boolean capped = caps.get(bound);
      int[] moved = capped ? to : from;
      for (int i = 0; i < count; i++) {
        moved[i] = search(limits[bound], from[i], to[i], values[rows[i]], capped);
      }
    }
  }

  long retainedBytes() {
    return (long) limits.length * limits[0].length * Long.BYTES;
  }

  /** The first place whose limit is above the value, or if not {@code past}, at least the value. */
  private static int search(long[] limits, int from, int to, long value, boolean past) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (limits[middle] < value || (past && limits[middle] == value)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static void accumulate(long[] limits, int from, int to, boolean capped) {
    for (int i = 1; i < to - from; i++) {
      if (capped) {
        limits[to - 1 - i] = Math.min(limits[to - 1 - i], limits[to - i]);
      } else {
        limits[from + i] = Math.max(limits[from + i], limits[from + i - 1]);
      }
    }
  }

  /** A NULL matches nothing, and so takes the value that widens no stretch. */
  private static long @Nullable [][] evaluate(
      RangeBounds bounds, List<VectorSource> payload, int[] rows, Worker worker) {
    long[][] values = new long[bounds.capsBuild().size()][rows.length];
    Scratch scratch = worker.scratch();
    Scratch.Mark mark = scratch.mark();
    for (int from = 0; from < rows.length; from += Batch.MAX_ROWS) {
      worker.checkpoint();
      int count = Math.min(Batch.MAX_ROWS, rows.length - from);
      int[] some = scratch.ints();
      System.arraycopy(rows, from, some, 0, count);
      List<LongVector> columns =
          RangeBounds.evaluate(bounds.buildSide(), Batch.gathering(payload, some, count, scratch));
      for (int i = 0; columns != null && i < values.length; i++) {
        long forNull = bounds.capsBuild().get(i) ? Long.MAX_VALUE : Long.MIN_VALUE;
        LongVector column = columns.get(i);
        for (int row = 0; row < count; row++) {
          values[i][from + row] = column.isNull(row) ? forNull : column.values()[row];
        }
      }
      scratch.release(mark);
      if (columns == null) {
        return null;
      }
    }
    return values;
  }
}
