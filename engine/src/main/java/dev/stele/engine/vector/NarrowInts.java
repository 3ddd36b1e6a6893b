package dev.stele.engine.vector;

import java.util.Arrays;

/** Non-negative integers in the narrowest array that holds them. Methods return their output. */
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

  abstract int[] read(int[] out);

  abstract long[] read(long base, long[] out);

  abstract int[] gather(int[] rows, int count, int[] out);

  abstract long[] gather(long base, int[] rows, int count, long[] out);

  abstract int selectBetween(int least, int most, int[] out);

  abstract long retainedBytes();

  /** 1 if the value lies in the range and 0 if not, without a branch. */
  private static int within(int value, int least, int most) {
    return ~((value - least) | (most - value)) >>> 31;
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
    int selectBetween(int least, int most, int[] out) {
      int count = 0;
      for (int i = 0; i < values.length; i++) {
        out[count] = i;
        count += within(values[i] & 0xFF, least, most);
      }
      return count;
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
    int selectBetween(int least, int most, int[] out) {
      int count = 0;
      for (int i = 0; i < values.length; i++) {
        out[count] = i;
        count += within(values[i], least, most);
      }
      return count;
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
      System.arraycopy(values, 0, out, 0, values.length);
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
    int selectBetween(int least, int most, int[] out) {
      int count = 0;
      for (int i = 0; i < values.length; i++) {
        out[count] = i;
        count += within(values[i], least, most);
      }
      return count;
    }

    @Override
    long retainedBytes() {
      return (long) values.length * Integer.BYTES;
    }
  }
}
