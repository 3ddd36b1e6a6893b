package dev.stele.engine.storage.encoding;

import dev.stele.api.table.BucketHash;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.StringVectorBuilder;
import dev.stele.engine.vector.Vector;
import java.util.Arrays;

/** Numbers distinct byte strings from 0 as they arrive, until it is full. Not thread-safe. */
public final class TextDictionary {
  static final int FULL = -1;

  /** Up to this length, an entry and its length fit the two longs of its key. */
  static final int SHORT_BYTES = 15;

  private static final int MAX_BYTES = 1 << 20;
  private static final int SLOTS_PER_ENTRY = 8;
  private static final int LENGTH_SHIFT = 56;

  private final int maxEntries;
  private final StringVectorBuilder builder = new StringVectorBuilder();
  private StringVector entries = builder.build();
  private long bytesHeld;

  /** Two longs for each entry: a short one itself, or else its first bytes and a hash. */
  private long[] keys = new long[128];

  /** A hash table of codes plus one. */
  private char[] slots = new char[keys.length / 2 * SLOTS_PER_ENTRY];

  /** A dictionary of at most this many entries, which must be fewer than 65,536. */
  public TextDictionary(int maxEntries) {
    this.maxEntries = maxEntries;
  }

  /** The entries by code. There is at least one, so that the code 0 of a NULL row is valid. */
  public StringVector entries() {
    return entries.size() > 0
        ? entries
        : new StringVector(1, new byte[0], new int[1], new int[1], null);
  }

  /**
   * Writes the code of each row of a batch-sized vector to {@code codes}, starting at {@code at}.
   * NULL rows add no entry, and their elements are left as they are.
   *
   * @return false if the dictionary filled up
   */
  public boolean encode(Vector text, int[] codes, int at, Scratch scratch) {
    if (text instanceof DictionaryVector coded && coded.dictionary().size() <= coded.size()) {
      return translate(coded, codes, at, scratch.ints());
    }
    StringVector flat = StringVector.flatten(text, scratch);
    byte[] bytes = flat.bytes();
    int[] starts = flat.starts();
    int[] lengths = flat.lengths();
    boolean[] nulls = flat.nulls();
    for (int row = 0, size = flat.size(); row < size; row++) {
      if (nulls == null || !nulls[row]) {
        int code = codeOf(bytes, starts[row], lengths[row]);
        if (code == FULL) {
          return false;
        }
        codes[at + row] = code;
      }
    }
    return true;
  }

  public int size() {
    return entries.size();
  }

  /** The code of a string, which is added if it is new; {@link #FULL} if it cannot be. */
  int codeOf(byte[] bytes, int start, int length) {
    if (length > SHORT_BYTES) {
      long hash = BucketHash.ofBytes(bytes, start, length) | (-1L << LENGTH_SHIFT);
      return find(Bytes.getLong(bytes, start), hash, bytes, start, length);
    }
    long low = Bytes.getPaddedLong(bytes, start) & Bytes.first(Math.min(length, Long.BYTES));
    long high =
        Bytes.getPaddedLong(bytes, start + Long.BYTES)
            & Bytes.first(Math.max(length - Long.BYTES, 0));
    return find(low, high | ((long) length << LENGTH_SHIFT), bytes, start, length);
  }

  private boolean translate(DictionaryVector coded, int[] codes, int at, int[] known) {
    StringVector source = coded.dictionary();
    int[] sourceCodes = coded.codes();
    boolean[] nulls = coded.nulls();
    Arrays.fill(known, 0, source.size(), FULL);
    for (int row = 0, size = coded.size(); row < size; row++) {
      if (nulls == null || !nulls[row]) {
        int entry = sourceCodes[row];
        if (known[entry] == FULL) {
          known[entry] = codeOf(source.bytes(), source.starts()[entry], source.lengths()[entry]);
          if (known[entry] == FULL) {
            return false;
          }
        }
        codes[at + row] = known[entry];
      }
    }
    return true;
  }

  private int find(long low, long high, byte[] bytes, int start, int length) {
    int mask = slots.length - 1;
    for (int slot = hash(low, high) & mask; slots[slot] != 0; slot = (slot + 1) & mask) {
      int code = slots[slot] - 1;
      if (((keys[2 * code] ^ low) | (keys[2 * code + 1] ^ high)) == 0
          && (length <= SHORT_BYTES || holds(code, bytes, start, length))) {
        return code;
      }
    }
    return add(low, high, bytes, start, length);
  }

  private boolean holds(int code, byte[] bytes, int start, int length) {
    int from = entries.starts()[code];
    return Arrays.equals(
        entries.bytes(), from, from + entries.lengths()[code], bytes, start, start + length);
  }

  private int add(long low, long high, byte[] bytes, int start, int length) {
    int code = entries.size();
    if (code >= maxEntries || bytesHeld + length > MAX_BYTES) {
      return FULL;
    }
    if (2 * code == keys.length) {
      keys = Arrays.copyOf(keys, keys.length * 2);
      slots = new char[slots.length * 2];
      for (int earlier = 0; earlier < code; earlier++) {
        index(earlier);
      }
    }
    keys[2 * code] = low;
    keys[2 * code + 1] = high;
    index(code);
    builder.appendBytes(bytes, start, length);
    entries = builder.build();
    bytesHeld += length;
    return code;
  }

  private void index(int code) {
    int mask = slots.length - 1;
    int slot = hash(keys[2 * code], keys[2 * code + 1]) & mask;
    while (slots[slot] != 0) {
      slot = (slot + 1) & mask;
    }
    slots[slot] = (char) (code + 1);
  }

  private static int hash(long low, long high) {
    long mixed = low * 0x9E3779B97F4A7C15L + high * 0xD6E8FEB86659FD93L;
    return Integer.reverseBytes((int) (mixed >>> 32));
  }
}
