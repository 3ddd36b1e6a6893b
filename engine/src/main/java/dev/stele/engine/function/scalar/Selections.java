package dev.stele.engine.function.scalar;

import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Nulls;
import dev.stele.engine.vector.Scratch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Operations on ascending lists of rows. Those that write a list return its length. */
public final class Selections {
  /** With longer runs than this, copying each is quicker than testing each row. */
  private static final int ROWS_PER_GAP = 24;

  private Selections() {}

  public static int all(int size, int[] out) {
    System.arraycopy(Batch.allRows(), 0, out, 0, size);
    return size;
  }

  /** The rows below {@code size} that are not in {@code rows}, which may be {@code out}. */
  public static int complement(int[] rows, int count, int size, int[] out, Scratch scratch) {
    if (count == 0 || count == size) {
      return all(size - count, out);
    }
    if (count <= size / ROWS_PER_GAP) {
      return between(Arrays.copyOf(rows, count), size, out);
    }
    Scratch.Mark mark = scratch.mark();
    byte[] absent = scratch.bytes(size);
    Arrays.fill(absent, 0, size, (byte) 1);
    for (int i = 0; i < count; i++) {
      absent[rows[i]] = 0;
    }
    int kept = 0;
    for (int row = 0; row < size; row++) {
      out[kept] = row;
      kept += absent[row];
    }
    scratch.release(mark);
    return kept;
  }

  /** Removes the rows that a NULL mask marks. */
  public static int dropNulls(int[] rows, int count, boolean @Nullable [] nulls) {
    return nulls == null ? count : Nulls.removeFrom(rows, count, nulls, rows);
  }

  /** The rows that a NULL mask marks. */
  public static int nullRows(boolean @Nullable [] nulls, int size, int[] out) {
    int count = 0;
    if (nulls != null) {
      for (int row = 0; row < size; row++) {
        out[count] = row;
        count += nulls[row] ? 1 : 0;
      }
    }
    return count;
  }

  /** A BOOLEAN vector that is true in these rows. */
  public static LongVector toBooleans(
      int[] rows, int count, int size, boolean @Nullable [] nulls, Scratch scratch) {
    long[] values = scratch.longs();
    Arrays.fill(values, 0, size, 0);
    for (int i = 0; i < count; i++) {
      values[rows[i]] = 1;
    }
    return new LongVector(size, values, nulls, 0, 1);
  }

  private static int between(int[] gaps, int size, int[] out) {
    int from = 0;
    for (int i = 0; i <= gaps.length; i++) {
      int to = i < gaps.length ? gaps[i] : size;
      System.arraycopy(Batch.allRows(), from, out, from - i, to - from);
      from = to + 1;
    }
    return size - gaps.length;
  }
}
