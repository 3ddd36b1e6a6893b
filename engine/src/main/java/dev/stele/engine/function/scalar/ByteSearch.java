package dev.stele.engine.function.scalar;

import dev.stele.engine.function.cast.Utf8;
import dev.stele.engine.vector.StringVector;
import java.util.Arrays;

/** Finds one run of bytes in another. */
final class ByteSearch {
  private ByteSearch() {}

  /** Whether the needle is at a position that has room for it. */
  static boolean isAt(byte[] bytes, int at, byte[] needle, int start, int length) {
    return length == 1
        ? bytes[at] == needle[start]
        : Arrays.equals(bytes, at, at + length, needle, start, start + length);
  }

  static boolean isAt(byte[] bytes, int at, StringVector needles, int row) {
    return isAt(bytes, at, needles.bytes(), needles.starts()[row], needles.lengths()[row]);
  }

  static int indexOf(byte[] bytes, int from, int to, StringVector needles, int row) {
    return indexOf(bytes, from, to, needles.bytes(), needles.starts()[row], needles.lengths()[row]);
  }

  /** The first position in {@code bytes[from..to)} of any of some ASCII characters, or else to. */
  static int firstOf(String characters, byte[] bytes, int from, int to) {
    int at = from;
    while (at < to && characters.indexOf(bytes[at]) < 0) {
      at++;
    }
    return at;
  }

  /** The first position of the needle within {@code bytes[from..to)}, or -1. */
  static int indexOf(byte[] bytes, int from, int to, byte[] needle, int start, int length) {
    if (length == 1) {
      return indexOf(bytes, from, to, needle[start]);
    }
    int last = to - length;
    for (int at = from; at <= last; at++) {
      at = length == 0 ? at : skipImpossible(bytes, at, last, needle, start, length);
      if (at <= last && isAt(bytes, at, needle, start, length)) {
        return at;
      }
    }
    return -1;
  }

  private static int indexOf(byte[] bytes, int from, int to, byte wanted) {
    long each = Utf8.LOW_BITS * (wanted & 0xFF);
    int at = from;
    for (int limit = Math.min(to, bytes.length - Long.BYTES + 1); at < limit; at += Long.BYTES) {
      long zeros = zeroBytes(Utf8.word(bytes, at) ^ each);
      if (zeros != 0) {
        at += Long.numberOfTrailingZeros(zeros) >> 3;
        return at < to ? at : -1;
      }
    }
    while (at < to && bytes[at] != wanted) {
      at++;
    }
    return at < to ? at : -1;
  }

  /** The lowest bit set, if any, is in the first byte that is zero. */
  private static long zeroBytes(long word) {
    return (word - Utf8.LOW_BITS) & ~word & Utf8.HIGH_BITS;
  }

  /**
   * Skips, eight at a time, positions that lack the needle's first, middle or last byte. It may run
   * past {@code last}, and stops short at the end of the array.
   */
  private static int skipImpossible(
      byte[] bytes, int from, int last, byte[] needle, int start, int length) {
    int middle = length >> 1;
    int end = length - 1;
    long firstBytes = Utf8.LOW_BITS * (needle[start] & 0xFF);
    long middleBytes = Utf8.LOW_BITS * (needle[start + middle] & 0xFF);
    long endBytes = Utf8.LOW_BITS * (needle[start + end] & 0xFF);
    int limit = Math.min(last, bytes.length - Long.BYTES - end) + 1;
    int at = from;
    for (; at < limit; at += Long.BYTES) {
      long differences =
          (Utf8.word(bytes, at) ^ firstBytes)
              | (Utf8.word(bytes, at + middle) ^ middleBytes)
              | (Utf8.word(bytes, at + end) ^ endBytes);
      long zeros = zeroBytes(differences);
      if (zeros != 0) {
        return at + (Long.numberOfTrailingZeros(zeros) >> 3);
      }
    }
    return at;
  }
}
