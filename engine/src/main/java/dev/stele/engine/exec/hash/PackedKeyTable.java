package dev.stele.engine.exec.hash;

import dev.stele.engine.vector.Capacity;
import java.util.Arrays;

/**
 * Numbers keys that are a fixed count of longs. It needs no index while keys arrive in ascending
 * order, indexes an array by the key while keys are dense, and hashes otherwise.
 */
final class PackedKeyTable {
  private static final int ALWAYS_DIRECT_BITS = 12;
  private static final int MOST_DIRECT_BITS = 26;

  /** Zeroing a slot is this many times cheaper than hashing a row. */
  private static final int DIRECT_SLOTS_PER_ROW = 32;

  private static final int DIRECT_BITS_IN_CACHE = 19;
  private static final int DIRECT_SLOTS_PER_KEY = 16;

  /** What so many rows' lookups read stays in the nearest cache until they are made. */
  static final int ROWS_PER_PREFETCH = 256;

  private static final int ROWS_PER_RUN = 4;
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private enum Mode {
    ASCENDING,
    DIRECT,
    HASHED
  }

  private final int words;
  private final int bits;
  private Mode mode = Mode.ASCENDING;

  /** The keys by number, key after key. */
  private long[] keys;

  private int size;
  private long rowsSeen;

  /**
   * A key's number plus one; 0 if free. In a hashed table the high bits of a 32-bit hash choose the
   * slot, and the others stand above the number, so that few wrong keys are read.
   */
  private int[] slots = new int[0];

  private int slotBits;

  // Room for the work of adding some rows.
  private int[] hashes = new int[0];
  private int[] unfound = new int[0];

  /**
   * Starts empty.
   *
   * @param bits how many low bits a key of one word uses
   */
  PackedKeyTable(int words, int bits, int expectedKeys) {
    this.words = words;
    this.bits = bits;
    this.keys = new long[Capacity.grow(0, (long) expectedKeys * words)];
    this.rowsSeen = expectedKeys;
  }

  int size() {
    return size;
  }

  boolean isAscending() {
    return mode == Mode.ASCENDING;
  }

  long[] keys() {
    return keys;
  }

  /** Writes each row's number to {@code ids}, adding the keys that are new. */
  void add(long[][] packed, int count, int[] ids) {
    rowsSeen += count;
    if ((long) (size + count + 1) * words > keys.length) {
      keys = Arrays.copyOf(keys, Capacity.grow(keys.length, (size + count + 1L) * words));
    }
    if (mode == Mode.ASCENDING && ascends(packed[0], count)) {
      addAscending(packed[0], count, ids);
      return;
    }
    index(count);
    if (mode == Mode.DIRECT) {
      addDirect(packed[0], count, ids);
      return;
    }
    if (comesInRuns(packed, count)) {
      addRuns(packed, count, ids);
      return;
    }
    for (int from = 0; from < count; from += ROWS_PER_PREFETCH) {
      addHashed(packed, from, Math.min(ROWS_PER_PREFETCH, count - from), ids);
    }
  }

  /** Readies the table for {@link #find}, which any number of threads may then call. */
  void freeze() {
    index(0);
  }

  /** Keeps those of {@code rows[0..count)} whose key is present, with their numbers in ids. */
  int find(long[][] packed, int[] rows, int count, int[] ids) {
    if (mode == Mode.DIRECT) {
      return findDirect(packed[0], rows, count, ids);
    }
    // With no branch to mispredict, this pass has many cache misses under way at once.
    int candidates = 0;
    for (int i = 0; i < count; i++) {
      int hash = hash(packed, rows[i]);
      rows[candidates] = rows[i];
      ids[candidates] = hash;
      candidates += -(slots[home(hash)] & (slots.length - 1)) >>> 31;
    }
    int found = 0;
    for (int i = 0; i < candidates; i++) {
      int row = rows[i];
      int id = idAt(slotOf(packed, row, ids[i]));
      rows[found] = row;
      ids[found] = id;
      found += ~id >>> 31;
    }
    return found;
  }

  long retainedBytes() {
    return (long) keys.length * Long.BYTES + (long) slots.length * Integer.BYTES;
  }

  private int findDirect(long[] batch, int[] rows, int count, int[] ids) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int id = slots[(int) batch[row]] - 1;
      rows[found] = row;
      ids[found] = id;
      found += ~id >>> 31;
    }
    return found;
  }

  /**
   * Most known keys are in their first slot. Passes with no branch find those, with many cache
   * misses under way at once, and leave the slots of the others in the cache.
   */
  private void addHashed(long[][] packed, int from, int count, int[] ids) {
    if (hashes.length == 0) {
      hashes = new int[ROWS_PER_PREFETCH];
      unfound = new int[ROWS_PER_PREFETCH];
    }
    for (int i = 0; i < count; i++) {
      hashes[i] = hash(packed, from + i);
    }
    for (int i = 0; i < count; i++) {
      int number = slots[home(hashes[i])] ^ (hashes[i] << slotBits);
      ids[from + i] = (number & (((number >>> slotBits) - 1) >> 31)) - 1;
    }
    int left = 0;
    for (int i = 0; i < count; i++) {
      int id = ids[from + i];
      long difference = difference(id & ~(id >> 31), packed, from + i);
      unfound[left] = i;
      left += (int) ((difference | -difference | id) >>> 63);
    }
    for (int k = 0; k < left; k++) {
      int i = unfound[k];
      ids[from + i] = addHashed(packed, from + i, hashes[i]);
    }
  }

  /** Judges by the first rows. Times that have been cut to hours or days come like this. */
  private static boolean comesInRuns(long[][] packed, int count) {
    int sample = Math.min(count, Long.SIZE);
    int changes = 0;
    for (int row = 1; row < sample; row++) {
      changes += repeats(packed, row) ? 0 : 1;
    }
    return changes * ROWS_PER_RUN < sample;
  }

  private static boolean repeats(long[][] packed, int row) {
    long difference = packed[0][row] ^ packed[0][row - 1];
    for (int word = 1; word < packed.length; word++) {
      difference |= packed[word][row] ^ packed[word][row - 1];
    }
    return difference == 0;
  }

  private void addRuns(long[][] packed, int count, int[] ids) {
    int id = 0;
    for (int row = 0; row < count; row++) {
      if (row == 0 || !repeats(packed, row)) {
        id = addHashed(packed, row, hash(packed, row));
      }
      ids[row] = id;
    }
  }

  private boolean ascends(long[] batch, int count) {
    if (bits <= ALWAYS_DIRECT_BITS || bits >= Long.SIZE) {
      return false;
    }
    long descents = size == 0 ? 0 : batch[0] - keys[size - 1];
    for (int i = 1; i < count; i++) {
      descents |= batch[i] - batch[i - 1];
    }
    return descents >= 0;
  }

  private void addAscending(long[] batch, int count, int[] ids) {
    long[] known = keys;
    int id = size - 1;
    long previous = size == 0 ? -1 : known[id];
    for (int i = 0; i < count; i++) {
      long key = batch[i];
      id += (int) ((previous - key) >>> 63);
      known[id] = key;
      ids[i] = id;
      previous = key;
    }
    size = id + 1;
  }

  private void addDirect(long[] batch, int count, int[] ids) {
    int[] numbers = slots;
    for (int i = 0; i < count; i++) {
      int slot = (int) batch[i];
      int number = numbers[slot];
      if (number == 0) {
        keys[size++] = slot;
        number = size;
        numbers[slot] = number;
      }
      ids[i] = number - 1;
    }
  }

  /** The number of a row's key, which is added if it is new. */
  private int addHashed(long[][] packed, int row, int hash) {
    int slot = slotOf(packed, row, hash);
    if (slots[slot] == 0) {
      for (int word = 0; word < words; word++) {
        keys[size * words + word] = packed[word][row];
      }
      slots[slot] = (hash << slotBits) | ++size;
    }
    return idAt(slot);
  }

  /** The slot that holds the row's key, or the free one where it belongs. */
  private int slotOf(long[][] packed, int row, int hash) {
    int mask = slots.length - 1;
    int tag = hash << slotBits;
    int slot = home(hash);
    for (int entry = slots[slot]; entry != 0; entry = slots[slot]) {
      if ((entry & ~mask) == tag && difference((entry & mask) - 1, packed, row) == 0) {
        break;
      }
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private int home(int hash) {
    return hash >>> (Integer.SIZE - slotBits);
  }

  private int idAt(int slot) {
    return (slots[slot] & (slots.length - 1)) - 1;
  }

  private int hash(long[][] packed, int row) {
    long hash = mix(0, packed[0][row]);
    if (words > 1) {
      hash = mix(hash, packed[1][row]);
      for (int word = 2; word < words; word++) {
        hash = mix(hash, packed[word][row]);
      }
    }
    return (int) (hash >>> Integer.SIZE);
  }

  /** 0 exactly if the row has this key. */
  private long difference(int id, long[][] packed, int row) {
    if (words == 1) {
      return keys[id] ^ packed[0][row];
    }
    long difference = (keys[id * words] ^ packed[0][row]) | (keys[id * words + 1] ^ packed[1][row]);
    for (int word = 2; word < words; word++) {
      difference |= keys[id * words + word] ^ packed[word][row];
    }
    return difference;
  }

  /** Makes sure that there is an index with room for this many more keys. */
  private void index(int more) {
    long needed = (long) size + more;
    if (mode == Mode.DIRECT || (mode == Mode.HASHED && needed * 2 <= slots.length)) {
      return;
    }
    if (isDense(needed)) {
      mode = Mode.DIRECT;
      slots = new int[1 << bits];
      for (int id = 0; id < size; id++) {
        slots[(int) keys[id]] = id + 1;
      }
      return;
    }
    mode = Mode.HASHED;
    long room = Math.max(needed, keys.length / words);
    slots = new int[Capacity.grow(0, Long.highestOneBit(room * 4 - 1))];
    slotBits = Integer.numberOfTrailingZeros(slots.length);
    for (int id = 0; id < size; id++) {
      long hash = 0;
      for (int word = 0; word < words; word++) {
        hash = mix(hash, keys[id * words + word]);
      }
      int high = (int) (hash >>> Integer.SIZE);
      int slot = home(high);
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = (high << slotBits) | (id + 1);
    }
  }

  private boolean isDense(long keyCount) {
    if (bits > MOST_DIRECT_BITS) {
      return false;
    }
    return bits <= ALWAYS_DIRECT_BITS
        || 1L << bits <= keyCount * DIRECT_SLOTS_PER_KEY
        || (bits <= DIRECT_BITS_IN_CACHE && 1L << bits <= rowsSeen * DIRECT_SLOTS_PER_ROW);
  }

  private static long mix(long hash, long word) {
    long mixed = (hash + word) * MULTIPLIER;
    return (mixed ^ (mixed >>> 32)) * MULTIPLIER;
  }
}
