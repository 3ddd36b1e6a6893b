package dev.stele.engine.storage.encoding;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Little-endian numbers at any position of a byte array. */
final class Bytes {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle CHARS =
      MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.LITTLE_ENDIAN);

  private Bytes() {}

  static long getLong(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  /** Reads zeros where the array has ended. */
  static long getPaddedLong(byte[] bytes, int at) {
    return at <= bytes.length - Long.BYTES ? getLong(bytes, at) : tail(bytes, at);
  }

  static int getInt(byte[] bytes, int at) {
    return (int) INTS.get(bytes, at);
  }

  static void putLong(byte[] bytes, int at, long value) {
    LONGS.set(bytes, at, value);
  }

  static void putInt(byte[] bytes, int at, int value) {
    INTS.set(bytes, at, value);
  }

  static void putChar(byte[] bytes, int at, char value) {
    CHARS.set(bytes, at, value);
  }

  /** The mask that keeps the first {@code count} bytes of a long, from 0 to 8. */
  static long first(int count) {
    // Two shifts, since one of 64 bits would do nothing.
    return ~(-1L << (count * 4) << (count * 4));
  }

  private static long tail(byte[] bytes, int at) {
    long value = 0;
    for (int i = bytes.length - 1; i >= at; i--) {
      value = (value << Byte.SIZE) | (bytes[i] & 0xFF);
    }
    return value;
  }
}
