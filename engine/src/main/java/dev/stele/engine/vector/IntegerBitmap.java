package dev.stele.engine.vector;

/**
 * A set of integers from a narrow range, as a bit for each. Methods that select write the rows
 * whose value is a member, in ascending order, and return their count. Any number of threads may
 * read it once it is filled.
 */
public final class IntegerBitmap {
  /** The widest range that a set can have. */
  public static final long MAX_SPAN = (1L << 30) - 1;

  private final long min;
  private final long max;

  /** Its length is a power of two, so lookups wrap around rather than test for the range. */
  private final long[] words;

  public IntegerBitmap(long min, long max) {
    if (Long.compareUnsigned(max - min, MAX_SPAN) > 0) {
      throw new IllegalArgumentException("Too wide a range: " + min + " to " + max);
    }
    this.min = min;
    this.max = max;
    this.words = new long[Integer.highestOneBit(2 * wordCount() - 1)];
  }

  /** Adds a value that lies within the range. */
  public void add(long value) {
    words[(int) ((value - min) >>> 6)] |= 1L << (value - min);
  }

  public boolean contains(long value) {
    return value >= min && value <= max && bit(words, (int) (value - min)) != 0;
  }

  /** Bit n of word w stands for the least value of the range plus {@code 64 w + n}. */
  public long[] words() {
    return words;
  }

  /** How many of the words cover the range. */
  public int wordCount() {
    return (int) ((max - min) >>> 6) + 1;
  }

  /** Leaves out NULL rows. */
  public int select(LongVector vector, int[] rows) {
    long[] values = vector.values();
    int count = selectWrapping(values, vector.size(), min, words, rows);
    if (vector.min() < min || vector.max() > max) {
      int candidates = count;
      count = 0;
      for (int i = 0; i < candidates; i++) {
        rows[count] = rows[i];
        count += inRange(values[rows[i]]);
      }
    }
    boolean[] nulls = vector.nulls();
    return nulls == null ? count : Nulls.removeFrom(rows, count, nulls, rows);
  }

  /** Tests values that all lie within the range. */
  public int select(int[] values, int size, int[] rows) {
    return selectWrapping(values, size, (int) min, words, rows);
  }

  /** Tests values that are held as offsets from {@code base}, and are at most {@code most}. */
  int select(NarrowInts offsets, long base, long most, int[] rows, Scratch scratch) {
    int count = offsets.selectIn(words, (int) (min - base), rows, scratch);
    if (base >= min && most <= max) {
      return count;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = rows[i];
      kept += inRange(base + offsets.get(rows[i]));
    }
    return kept;
  }

  private int inRange(long value) {
    return (int) (~((value - min) | (max - value)) >>> 63);
  }

  private static int selectWrapping(long[] values, int size, long min, long[] words, int[] rows) {
    int count = 0;
    for (int first = 0; first < size; first += Long.SIZE) {
      long mask = 0;
      for (int row = Math.min(size, first + Long.SIZE) - 1; row >= first; row--) {
        mask += mask + bit(words, (int) (values[row] - min));
      }
      count = RowMasks.append(mask, first, rows, count);
    }
    return count;
  }

  static int selectWrapping(int[] values, int size, int min, long[] words, int[] rows) {
    int count = 0;
    for (int first = 0; first < size; first += Long.SIZE) {
      long mask = 0;
      for (int row = Math.min(size, first + Long.SIZE) - 1; row >= first; row--) {
        mask += mask + bit(words, values[row] - min);
      }
      count = RowMasks.append(mask, first, rows, count);
    }
    return count;
  }

  static long bit(long[] words, int offset) {
    return (words[(offset >>> 6) & (words.length - 1)] >>> offset) & 1;
  }
}
