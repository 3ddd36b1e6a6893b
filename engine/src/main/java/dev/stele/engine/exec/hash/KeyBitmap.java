package dev.stele.engine.exec.hash;

import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Nulls;
import dev.stele.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * A set of integers as a bit for each value in their range. A key's number is the count of keys
 * below it, so the set is an exact filter and a hash table without collisions at once, in 1.5 bits
 * for each possible value. NULL is never a member. Immutable.
 */
public final class KeyBitmap {
  private static final long WORDS_IN_CACHE = 1 << 15;
  private static final long WORDS_PER_KEY = 16;
  private static final long SPARSE_WORDS_PER_KEY = 512;
  private static final long MOST_WORDS = 1 << 24;

  private final long min;
  private final long max;

  /** Ends with a clear bit, where values outside the range land. */
  private final long[] bits;

  /** The keys in all earlier words. */
  private final int[] ranks;

  private final int size;

  private KeyBitmap(LongVector keys) {
    min = keys.min();
    max = keys.max();
    bits = new long[(int) ((max - min + 1) >>> 6) + 1];
    long[] values = keys.values();
    boolean[] nulls = keys.nulls();
    for (int i = 0; i < keys.size(); i++) {
      long offset = values[i] - min;
      bits[(int) (offset >>> 6)] |= nulls != null && nulls[i] ? 0 : 1L << offset;
    }
    ranks = new int[bits.length];
    int count = 0;
    for (int word = 0; word < bits.length; word++) {
      ranks[word] = count;
      count += Long.bitCount(bits[word]);
    }
    size = count;
  }

  /** The set of a vector's values; null unless they are integers that lie close enough. */
  public static @Nullable KeyBitmap of(Vector keys) {
    if (!(keys instanceof LongVector longs)) {
      return null;
    }
    LongVector tight = LongVector.of(longs.size(), longs.values(), longs.nulls());
    long words = (tight.max() - tight.min()) >>> 6;
    long affordable =
        Math.max(
            keys.size() * WORDS_PER_KEY,
            Math.min(4 * WORDS_IN_CACHE, (keys.size() + 8L) * SPARSE_WORDS_PER_KEY));
    return words <= Math.min(affordable, MOST_WORDS) ? new KeyBitmap(tight) : null;
  }

  public int size() {
    return size;
  }

  /** Writes the rows whose value is in the set, in ascending order, and returns their count. */
  public int select(Vector keys, int[] rows) {
    int count;
    if (keys instanceof Int128Vector wide) {
      count = selectWide(wide, rows);
    } else {
      LongVector longs = (LongVector) keys;
      count =
          longs.min() >= min && longs.max() <= max
              ? selectInRange(longs.values(), longs.size(), rows)
              : selectAnywhere(longs.values(), longs.size(), rows);
    }
    boolean[] nulls = keys.nulls();
    return nulls == null ? count : Nulls.removeFrom(rows, count, nulls, rows);
  }

  /** Like {@link #select}, and also writes each selected row's number. */
  public int find(Vector keys, int[] rows, int[] ids) {
    int count = select(keys, rows);
    long[] values = keys instanceof Int128Vector wide ? wide.low() : ((LongVector) keys).values();
    for (int i = 0; i < count; i++) {
      long offset = values[rows[i]] - min;
      int word = (int) (offset >>> 6);
      ids[i] = ranks[word] + Long.bitCount(bits[word] & ((1L << offset) - 1));
    }
    return count;
  }

  public long retainedBytes() {
    return (long) bits.length * (Long.BYTES + Integer.BYTES);
  }

  private int selectInRange(long[] values, int count, int[] rows) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      rows[kept] = i;
      kept += bit(values[i] - min);
    }
    return kept;
  }

  private int selectAnywhere(long[] values, int count, int[] rows) {
    long outside = max - min + 1;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      // An unsigned minimum, without a branch that could be mispredicted.
      long offset = values[i] - min;
      long beyond = (offset | (outside - offset)) >> 63;
      rows[kept] = i;
      kept += bit(offset ^ ((offset ^ outside) & beyond));
    }
    return kept;
  }

  private int selectWide(Int128Vector keys, int[] rows) {
    int candidates = selectAnywhere(keys.low(), keys.size(), rows);
    int kept = 0;
    for (int i = 0; i < candidates; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += keys.high()[row] == keys.low()[row] >> 63 ? 1 : 0;
    }
    return kept;
  }

  private int bit(long offset) {
    return (int) (bits[(int) (offset >>> 6)] >>> offset) & 1;
  }
}
