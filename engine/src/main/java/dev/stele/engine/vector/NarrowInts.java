package dev.stele.engine.vector;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Non-negative integers in the narrowest array that holds them. */
abstract sealed class NarrowInts {
  private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;
  private static final ValueLayout.OfLong WORD =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  static NarrowInts of(int[] values, int size, int max) {
    if (max <= 0xFF) {
      byte[] bytes = new byte[size];
      for (int i = 0; i < size; i++) {
        bytes[i] = (byte) values[i];
      }
      return new Bytes(bytes);
    }
    if (max <= 0xFFFF) {
      char[] chars = new char[size];
      for (int i = 0; i < size; i++) {
        chars[i] = (char) values[i];
      }
      return new Chars(chars);
    }
    return new Ints(Arrays.copyOf(values, size));
  }

  /** The values: in {@code out}, unless they are held as ints already. */
  abstract int[] read(int[] out);

  abstract long[] read(long base, long[] out);

  abstract int[] gather(int[] rows, int count, int[] out);

  abstract long[] gather(long base, int[] rows, int count, long[] out);

  abstract int size();

  /** Selects the rows whose value, less {@code shift}, has its bit set; positions wrap around. */
  int selectIn(long[] words, int shift, int[] out, Scratch scratch) {
    return IntegerBitmap.selectWrapping(read(scratch.ints()), size(), shift, words, out);
  }

  abstract int get(int row);

  abstract long retainedBytes();

  /**
   * Writes the rows whose value lies in {@code [least, most]}, and returns their count.
   *
   * @param max no value, and neither end of the range, is greater
   */
  int selectBetween(int least, int most, int max, int[] out, Scratch scratch) {
    int[] values = read(scratch.ints());
    int size = size();
    int count = 0;
    for (int first = 0; first < size; first += Long.SIZE) {
      long mask = 0;
      for (int row = Math.min(size, first + Long.SIZE) - 1; row >= first; row--) {
        mask += mask + (~((values[row] - least) | (most - values[row])) >>> 31);
      }
      count = RowMasks.append(mask, first, out, count);
    }
    return count;
  }

  /**
   * Tests a long's worth of values at a time. Each lane's top bit must be clear: adding a constant
   * sets it exactly if the value reaches a bound, and a multiplication then lines those bits up.
   */
  private static int selectLanes(MemorySegment values, int bits, int least, int most, int[] out, Scratch scratch) {
    long[] words = scratch.longs();
    MemorySegment.copy(values, WORD, 0, words, 0, (int) values.byteSize() / Long.BYTES);
    int lanes = Long.SIZE / bits;
    long ones = bits == Byte.SIZE ? 0x0101010101010101L : 0x0001000100010001L;
    long lineUp = bits == Byte.SIZE ? 0x0002040810204081L : 0x0000200040008001L;
    long top = 1L << (bits - 1);
    long reaches = (top - least) * ones;
    long exceeds = (top - 1 - most) * ones;
    int size = (int) (values.byteSize() * Byte.SIZE / bits);
    int count = 0;
    for (int first = 0; first < size; first += Long.SIZE) {
      long mask = 0;
      for (int word = 0; word < bits; word++) {
        long packed = words[first / lanes + word];
        long inside = (packed + reaches) & ~(packed + exceeds) & (top * ones);
        mask |= (inside * lineUp) >>> (Long.SIZE - lanes) << (word * lanes);
      }
      count = RowMasks.append(mask, first, out, count);
    }
    return count;
  }

  private static final class Bytes extends NarrowInts {
    private final byte[] values;

    Bytes(byte[] values) {
      this.values = values;
    }

    @Override
    int[] read(int[] out) {
      for (int i = 0; i < values.length; i++) {
        out[i] = values[i] & 0xFF;
      }
      return out;
    }

    @Override
    long[] read(long base, long[] out) {
      for (int i = 0; i < values.length; i++) {
        out[i] = base + (values[i] & 0xFF);
      }
      return out;
    }

    @Override
    int[] gather(int[] rows, int count, int[] out) {
      for (int i = 0; i < count; i++) {
        out[i] = values[rows[i]] & 0xFF;
      }
      return out;
    }

    @Override
    long[] gather(long base, int[] rows, int count, long[] out) {
      for (int i = 0; i < count; i++) {
        out[i] = base + (values[rows[i]] & 0xFF);
      }
      return out;
    }

    @Override
    int selectBetween(int least, int most, int max, int[] out, Scratch scratch) {
      return max <= Byte.MAX_VALUE && values.length % Long.SIZE == 0
          ? selectLanes(MemorySegment.ofArray(values), Byte.SIZE, least, most, out, scratch)
          : super.selectBetween(least, most, max, out, scratch);
    }

    @Override
    int get(int row) {
      return values[row] & 0xFF;
    }

    @Override
    int size() {
      return values.length;
    }

    @Override
    long retainedBytes() {
      return values.length;
    }
  }

  private static final class Chars extends NarrowInts {
    private final char[] values;

    Chars(char[] values) {
      this.values = values;
    }

    @Override
    int[] read(int[] out) {
      for (int i = 0; i < values.length; i++) {
        out[i] = values[i];
      }
      return out;
    }

    @Override
    long[] read(long base, long[] out) {
      for (int i = 0; i < values.length; i++) {
        out[i] = base + values[i];
      }
      return out;
    }

    @Override
    int[] gather(int[] rows, int count, int[] out) {
      for (int i = 0; i < count; i++) {
        out[i] = values[rows[i]];
      }
      return out;
    }

    @Override
    long[] gather(long base, int[] rows, int count, long[] out) {
      for (int i = 0; i < count; i++) {
        out[i] = base + values[rows[i]];
      }
      return out;
    }

    @Override
    int selectBetween(int least, int most, int max, int[] out, Scratch scratch) {
      return max <= Short.MAX_VALUE && values.length % Long.SIZE == 0 && LITTLE_ENDIAN
          ? selectLanes(MemorySegment.ofArray(values), Short.SIZE, least, most, out, scratch)
          : super.selectBetween(least, most, max, out, scratch);
    }

    @Override
    int selectIn(long[] words, int shift, int[] out, Scratch scratch) {
      int count = 0;
      for (int first = 0; first < values.length; first += Long.SIZE) {
        long mask = 0;
        for (int row = Math.min(values.length, first + Long.SIZE) - 1; row >= first; row--) {
          mask += mask + IntegerBitmap.bit(words, values[row] - shift);
        }
        count = RowMasks.append(mask, first, out, count);
      }
      return count;
    }

    @Override
    int get(int row) {
      return values[row];
    }

    @Override
    int size() {
      return values.length;
    }

    @Override
    long retainedBytes() {
      return (long) values.length * Character.BYTES;
    }
  }

  private static final class Ints extends NarrowInts {
    private final int[] values;

    Ints(int[] values) {
      this.values = values;
    }

    @Override
    int[] read(int[] out) {
      return values;
    }

    @Override
    long[] read(long base, long[] out) {
      for (int i = 0; i < values.length; i++) {
        out[i] = base + values[i];
      }
      return out;
    }

    @Override
    int[] gather(int[] rows, int count, int[] out) {
      for (int i = 0; i < count; i++) {
        out[i] = values[rows[i]];
      }
      return out;
    }

    @Override
    long[] gather(long base, int[] rows, int count, long[] out) {
      for (int i = 0; i < count; i++) {
        out[i] = base + values[rows[i]];
      }
      return out;
    }

    @Override
    int get(int row) {
      return values[row];
    }

    @Override
    int size() {
      return values.length;
    }

    @Override
    long retainedBytes() {
      return (long) values.length * Integer.BYTES;
    }
  }
}
