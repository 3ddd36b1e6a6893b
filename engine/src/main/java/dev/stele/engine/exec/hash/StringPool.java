package dev.stele.engine.exec.hash;

import dev.stele.api.table.BucketHash;
import dev.stele.engine.vector.Capacity;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.StringVectorBuilder;

/** Numbers distinct strings. Any number of threads may look up while none adds. */
final class StringPool {
  static final int ABSENT = -1;

  private final StringVectorBuilder strings = new StringVectorBuilder();

  /** The low half of a string's hash above its number plus one; 0 if free. */
  private long[] slots = new long[16];

  StringPool() {
    // Number 0 always exists, for NULL rows to point at.
    number(new byte[0], 0, 0, true);
  }

  int size() {
    return strings.size();
  }

  /** The strings, by number. */
  StringVector values() {
    return strings.build();
  }

  /** The string's number; {@link #ABSENT} if it is new and not to be added. */
  int number(byte[] bytes, int start, int length, boolean add) {
    int hash = (int) BucketHash.ofBytes(bytes, start, length);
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

  long retainedBytes() {
    return strings.retainedBytes() + (long) slots.length * Long.BYTES;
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
