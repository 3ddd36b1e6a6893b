package dev.stele.engine.vector;

import java.util.Arrays;

/** Non-negative integers in the narrowest array that holds them. */
abstract sealed class NarrowInts {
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

  /** The values' distances from a base. */
  static NarrowInts of(long[] values, int size, long base, int span) {
    if (span <= 0xFF) {
      return new Bytes(bytes(values, size, base));
    }
    return span <= 0xFFFF
        ? new Chars(chars(values, size, base))
        : new Ints(ints(values, size, base));
  }

  private static byte[] bytes(long[] values, int size, long base) {
    byte[] out = new byte[size];
    for (int i = 0; i < size; i++) {
      out[i] = (byte) (values[i] - base);
    }
    return out;
  }

  private static char[] chars(long[] values, int size, long base) {
    char[] out = new char[size];
    for (int i = 0; i < size; i++) {
      out[i] = (char) (values[i] - base);
    }
    return out;
  }

  private static int[] ints(long[] values, int size, long base) {
    int[] out = new int[size];
    for (int i = 0; i < size; i++) {
      out[i] = (int) (values[i] - base);
    }
    return out;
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

  /** The same with a byte in place of each bit. */
  abstract int selectFlagged(byte[] flags, int shift, int[] out);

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
      return Lanes.canTest(max, Byte.MAX_VALUE)
          ? Lanes.selectBetween(values, least, most, out, scratch)
          : super.selectBetween(least, most, max, out, scratch);
    }

    @Override
    int selectFlagged(byte[] flags, int shift, int[] out) {
      int count = 0;
      for (int row = 0; row < values.length; row++) {
        out[count] = row;
        count += IntegerBitmap.flag(flags, (values[row] & 0xFF) - shift);
      }
      return count;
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
      return Lanes.canTest(max, Short.MAX_VALUE)
          ? Lanes.selectBetween(values, least, most, out, scratch)
          : super.selectBetween(least, most, max, out, scratch);
    }

    @Override
    int selectFlagged(byte[] flags, int shift, int[] out) {
      int count = 0;
      for (int row = 0; row < values.length; row++) {
        out[count] = row;
        count += IntegerBitmap.flag(flags, values[row] - shift);
      }
      return count;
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
    int selectFlagged(byte[] flags, int shift, int[] out) {
      return IntegerBitmap.selectFlagged(values, values.length, shift, flags, out);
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
