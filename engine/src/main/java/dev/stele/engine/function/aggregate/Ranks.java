package dev.stele.engine.function.aggregate;

import dev.stele.engine.vector.DoubleVector;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** Finds the value at one place of an order, without sorting all the others. */
final class Ranks {
  private static final int MOST_SORTED = 32;

  private Ranks() {}

  /**
   * The value that sorting {@code values[from..to)} would put at the rank. It ends up there, with
   * none greater before it and none less after it. NaN is the greatest.
   */
  static double select(double[] values, int from, int to, int rank) {
    int low = from;
    int high = to;
    while (high - low > MOST_SORTED) {
      long pivot = DoubleVector.sortable(values[ThreadLocalRandom.current().nextInt(low, high)]);
      int less = moveForward(values, low, high, pivot);
      if (rank < less) {
        high = less;
        continue;
      }
      low = moveForward(values, less, high, pivot + 1);
      if (rank < low) {
        return values[rank];
      }
    }
    Arrays.sort(values, low, high);
    return values[rank];
  }

  /** Moves the values below a bound to the front, with no branch, and returns where they end. */
  private static int moveForward(double[] values, int from, int to, long bound) {
    int end = from;
    for (int i = from; i < to; i++) {
      double value = values[i];
      values[i] = values[end];
      values[end] = value;
      long key = DoubleVector.sortable(value);
      long difference = key - bound;
      end += (int) ((difference ^ ((key ^ bound) & (difference ^ key))) >>> 63);
    }
    return end;
  }
}
