package dev.stele.engine.exec.hash;

import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * How integer fields are packed into as few longs as their ranges allow. A field is held as its
 * distance, modulo 2^64, from a base; earlier fields take higher bits. Immutable.
 */
final class Packing {
  /** A field's window of values, and its place. */
  private record Field(long base, int bits, int word, int shift) {
    long mask() {
      return bits == 0 ? 0 : -1L >>> (Long.SIZE - bits);
    }

    boolean covers(long min, long max) {
      return bits == Long.SIZE
          || (Long.compareUnsigned(max - base, mask()) <= 0
              && Long.compareUnsigned(min - base, max - base) <= 0);
    }
  }

  private final Field[] fields;
  private final int words;
  private final int bits;

  /**
   * Covers the given ranges.
   *
   * @param leastBits the bits that each field gets at least
   */
  private Packing(long[] min, long[] max, int[] leastBits) {
    fields = new Field[min.length];
    int word = 0;
    int used = 0;
    int total = 0;
    for (int i = fields.length - 1; i >= 0; i--) {
      long span = max[i] - min[i];
      int width = Math.max(leastBits[i], Long.SIZE - Long.numberOfLeadingZeros(span));
      if (used + width > Long.SIZE) {
        word++;
        used = 0;
      }
      long slack = new Field(0, width, 0, 0).mask() - span;
      fields[i] = new Field(min[i] - (slack >>> 1), width, word, used);
      used += width;
      total += width;
    }
    words = word + 1;
    bits = total;
  }

  static Packing covering(long[] min, long[] max) {
    return new Packing(min, max, new int[min.length]);
  }

  /** Covers larger ranges. A field that overflowed gains some bits, so this is needed seldom. */
  Packing widenedTo(long[] min, long[] max, int moreBits) {
    int[] leastBits = new int[fields.length];
    Arrays.setAll(
        leastBits,
        i ->
            Math.min(
                Long.SIZE, fields[i].bits + (fields[i].covers(min[i], max[i]) ? 0 : moreBits)));
    return new Packing(min, max, leastBits);
  }

  int words() {
    return words;
  }

  int bits() {
    return bits;
  }

  boolean covers(long[] min, long[] max) {
    for (int i = 0; i < fields.length; i++) {
      if (!fields[i].covers(min[i], max[i])) {
        return false;
      }
    }
    return true;
  }

  /** Keeps those of {@code rows[0..count)} whose fields this packing can hold. */
  int retainCovered(List<LongVector> values, int[] rows, int count) {
    int kept = count;
    for (int i = 0; i < fields.length; i++) {
      LongVector field = values.get(i);
      if (!fields[i].covers(field.min(), field.max())) {
        kept = retainWithin(field.values(), fields[i].base, fields[i].mask(), rows, kept);
      }
    }
    return kept;
  }

  /** An array for each word. Rows that are not covered give arbitrary words. */
  long[][] pack(List<LongVector> values, int size, Scratch scratch) {
    long[][] packed = new long[words][];
    for (int i = 0; i < fields.length; i++) {
      Field field = fields[i];
      if (field.bits == 0) {
        continue;
      }
      if (packed[field.word] == null) {
        packed[field.word] = scratch.longs();
        put(values.get(i).values(), field.base, field.shift, packed[field.word], size);
      } else {
        add(values.get(i).values(), field.base, field.shift, packed[field.word], size);
      }
    }
    if (bits == 0) {
      packed[0] = scratch.longs();
      Arrays.fill(packed[0], 0, size, 0);
    }
    return packed;
  }

  /** The fields of consecutive keys, whose words lie key after key, with their known bounds. */
  List<LongVector> unpack(
      long[] keys, int from, int count, long[] min, long[] max, Scratch scratch) {
    List<LongVector> values = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      Field field = fields[i];
      if (min[i] == 0 && max[i] == 0) {
        values.add(KeyCodec.ZEROS);
        continue;
      }
      long[] out = scratch.longs();
      long mask = field.mask();
      if (words == 1) {
        for (int k = 0; k < count; k++) {
          out[k] = field.base + ((keys[from + k] >>> field.shift) & mask);
        }
      } else {
        for (int k = 0; k < count; k++) {
          out[k] = field.base + ((keys[(from + k) * words + field.word] >>> field.shift) & mask);
        }
      }
      values.add(new LongVector(count, out, null, min[i], max[i]));
    }
    return values;
  }

  private static void put(long[] values, long base, int shift, long[] out, int size) {
    for (int i = 0; i < size; i++) {
      out[i] = (values[i] - base) << shift;
    }
  }

  private static void add(long[] values, long base, int shift, long[] out, int size) {
    for (int i = 0; i < size; i++) {
      out[i] |= (values[i] - base) << shift;
    }
  }

  private static int retainWithin(long[] values, long base, long mask, int[] rows, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += ((values[row] - base) & ~mask) == 0 ? 1 : 0;
    }
    return kept;
  }
}
