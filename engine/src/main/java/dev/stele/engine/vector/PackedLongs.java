package dev.stele.engine.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A page of integers, each held as its distance from the least in one, two or four bytes. */
public final class PackedLongs implements Page {
  private final int size;
  private final NarrowInts offsets;
  private final boolean @Nullable [] nulls;
  private final @Nullable PageNulls nullBits;
  private final long min;
  private final long max;
  private final boolean ascending;

  /** Whether each value is one more than the last, as generated keys are. */
  private final boolean consecutive;

  private PackedLongs(LongVector vector, NarrowInts offsets) {
    this.size = vector.size();
    this.offsets = offsets;
    this.nulls = vector.nulls();
    this.nullBits = PageNulls.of(vector);
    this.min = vector.min();
    this.max = vector.max();
    this.ascending = ascends(vector.values(), size);
    this.consecutive = countsUp(vector.values(), size, min);
  }

  static Page of(LongVector vector) {
    int size = vector.size();
    long[] values = vector.values();
    long min = vector.min();
    long span = vector.max() - min;
    if (span < 0 || span > Integer.MAX_VALUE) {
      return new PlainPage(
          new LongVector(size, Arrays.copyOf(values, size), vector.nulls(), min, vector.max()));
    }
    return new PackedLongs(vector, NarrowInts.of(values, size, min, (int) span));
  }

  /**
   * Writes to {@code out} the rows that are not NULL and lie in {@code [least, most]}, without
   * unpacking them, and returns their count.
   */
  public int selectBetween(long least, long most, int[] out, Scratch scratch) {
    if (least > most || least > max || most < min) {
      return 0;
    }
    if (least <= min && most >= max) {
      System.arraycopy(Batch.allRows(), 0, out, 0, size);
      return withoutNulls(out, size);
    }
    int from = (int) (Math.max(least, min) - min);
    int to = (int) (Math.min(most, max) - min);
    return withoutNulls(out, offsets.selectBetween(from, to, (int) (max - min), out, scratch));
  }

  /** Like {@link #selectBetween}, for the members of a set. */
  public int selectIn(IntegerBitmap set, int[] out, Scratch scratch) {
    if (set.isFull()) {
      return selectBetween(set.min(), set.max(), out, scratch);
    }
    if (consecutive) {
      return withoutNulls(out, set.selectConsecutive(min, size, out));
    }
    return withoutNulls(
        out,
        ascending && set.isSparse(min, max, size)
            ? set.selectAscending(offsets, min, out, scratch)
            : set.select(offsets, min, max, out, scratch));
  }

  /** Writes the rows that are NULL, and returns their count. */
  public int selectNulls(int[] out) {
    return nullBits == null ? 0 : nullBits.select(out);
  }

  @Override
  public LongVector read(Scratch scratch) {
    return new LongVector(size, offsets.read(min, scratch.longs()), nulls, min, max);
  }

  @Override
  public LongVector gather(int[] rows, int count, Scratch scratch) {
    return new LongVector(
        count,
        offsets.gather(min, rows, count, scratch.longs()),
        nullBits == null ? null : nullBits.gather(rows, count, scratch),
        min,
        max);
  }

  @Override
  public long retainedBytes() {
    return offsets.retainedBytes() + (nullBits == null ? 0 : size + nullBits.retainedBytes());
  }

  private static boolean ascends(long[] values, int size) {
    int row = 1;
    while (row < size && values[row - 1] <= values[row]) {
      row++;
    }
    return row >= size;
  }

  private static boolean countsUp(long[] values, int size, long first) {
    int row = 0;
    while (row < size && values[row] == first + row) {
      row++;
    }
    return row == size;
  }

  /** Removes the NULL ones from a list of rows, and returns how many are left. */
  public int withoutNulls(int[] rows, int count) {
    return nullBits == null ? count : nullBits.removeFrom(rows, count);
  }
}
