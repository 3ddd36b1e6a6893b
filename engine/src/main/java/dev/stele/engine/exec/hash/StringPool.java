package dev.stele.engine.exec.hash;

import dev.stele.api.table.BucketHash;
import dev.stele.engine.vector.Capacity;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.StringVectorBuilder;

/** Numbers distinct strings. Any number of threads may look up while none adds. */
final class StringPool {
  static final int ABSENT = -1;

  private static final int SLOTS_IN_CACHE = 1 << 13;

  private final StringVectorBuilder strings = new StringVectorBuilder();

  /** The low half of a string's hash above its number plus one; 0 if free. */
  private long[] slots = new long[16];

  @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads that it sums.
  private long prefetched;

  StringPool() {
    // Number 0 always exists, for NULL rows to point at.
    number(new byte[0], 0, 0, (int) BucketHash.ofBytes(new byte[0], 0, 0), true);
  }

  int size() {
    return strings.size();
  }

  /** The strings, by number. */
  StringVector values() {
    return strings.build();
  }

  /**
   * Writes the number of each of {@code rows[0..count)} to the same place of {@code out}, or {@link
   * #ABSENT} for a string that is new and not to be added.
   */
  void number(StringVector text, int[] rows, int count, boolean add, int[] out) {
    byte[] bytes = text.bytes();
    int[] starts = text.starts();
    int[] lengths = text.lengths();
    for (int from = 0; from < count; from += PackedKeyTable.ROWS_PER_PREFETCH) {
      int to = Math.min(count, from + PackedKeyTable.ROWS_PER_PREFETCH);
      long sum = touch(text, rows, from, to);
      for (int i = from; i < to; i++) {
        out[i] = (int) BucketHash.ofBytes(bytes, starts[rows[i]], lengths[rows[i]]);
      }
      sum += slots.length > SLOTS_IN_CACHE ? prefetch(out, from, to) : 0;
      if (sum == Long.MIN_VALUE) {
        // Threads that only look up would otherwise fight over this field.
        prefetched = sum;
      }
      for (int i = from; i < to; i++) {
        out[i] = number(bytes, starts[rows[i]], lengths[rows[i]], out[i], add);
      }
    }
  }

  long retainedBytes() {
    return strings.retainedBytes() + (long) slots.length * Long.BYTES;
  }

  /** Reads what the hashes' lookups will, with no branch that waits for each cache miss. */
  private long prefetch(int[] hashes, int from, int to) {
    int[] candidates = new int[to - from];
    for (int i = from; i < to; i++) {
      long entry = slots[hashes[i] & (slots.length - 1)];
      int difference = (int) (entry >>> 32) ^ hashes[i];
      candidates[i - from] = Math.max(0, ((int) entry & ~((difference | -difference) >> 31)) - 1);
    }
    return touch(strings.build(), candidates, 0, candidates.length);
  }

  /** Reads both ends of some rows. */
  private static long touch(StringVector text, int[] rows, int from, int to) {
    byte[] bytes = text.bytes();
    int[] starts = text.starts();
    int[] lengths = text.lengths();
    int last = bytes.length - 1;
    long sum = 0;
    for (int i = from; i < to && last >= 0; i++) {
      int start = starts[rows[i]];
      sum += bytes[Math.min(start, last)] + bytes[Math.min(start + lengths[rows[i]], last)];
    }
    return sum;
  }

  private int number(byte[] bytes, int start, int length, int hash, boolean add) {
    int mask = slots.length - 1;
    int slot = hash & mask;
    for (long entry = slots[slot]; entry != 0; entry = slots[slot]) {
      if ((int) (entry >>> 32) == hash && strings.holds((int) entry - 1, bytes, start, length)) {
        return (int) entry - 1;
      }
      slot = (slot + 1) & mask;
    }
    if (!add) {
      return ABSENT;
    }
    strings.appendBytes(bytes, start, length);
    slots[slot] = ((long) hash << 32) | strings.size();
    if (strings.size() * 2L > slots.length) {
      rehash();
    }
    return strings.size() - 1;
  }

  private void rehash() {
    long[] old = slots;
    slots = new long[Capacity.grow(0, 2L * old.length)];
    int mask = slots.length - 1;
    for (long entry : old) {
      if (entry != 0) {
        int slot = (int) (entry >>> 32) & mask;
        while (slots[slot] != 0) {
          slot = (slot + 1) & mask;
        }
        slots[slot] = entry;
      }
    }
  }
}
