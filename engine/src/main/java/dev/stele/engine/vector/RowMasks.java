package dev.stele.engine.vector;

/**
 * Turns 64 rows' results, a bit each, into a list of rows. A filter that first collects such a word
 * stores nothing while it reads, which lets the processor overlap its cache misses.
 */
final class RowMasks {
  private RowMasks() {}

  /** The mask of at most {@code count} leading rows, where that is at least 1. */
  static long firstRows(int count) {
    return -1L >>> Math.max(0, Long.SIZE - count);
  }

  /** Appends {@code first + n} for each set bit n, and returns the new count. */
  static int append(long mask, int first, int[] rows, int count) {
    if (mask == -1) {
      System.arraycopy(Batch.allRows(), first, rows, count, Long.SIZE);
      return count + Long.SIZE;
    }
    int end = count;
    for (long rest = mask; rest != 0; rest &= rest - 1) {
      rows[end++] = first + Long.numberOfTrailingZeros(rest);
    }
    return end;
  }
}
