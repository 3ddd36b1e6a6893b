package dev.stele.engine.function.scalar;

import dev.stele.engine.function.cast.Utf8;
import dev.stele.engine.vector.StringVector;
import java.util.Arrays;

/** Finds one run of bytes in another. */
final class ByteSearch {
  private ByteSearch() {}

  /** Whether the needle is at a position that has room for it. */
  static boolean isAt(byte[] bytes, int at, byte[] needle, int start, int length) {
    return Arrays.equals(bytes, at, at + length, needle, start, start + length);
  }

  static boolean isAt(byte[] bytes, int at, StringVector needles, int row) {
    return isAt(bytes, at, needles.bytes(), needles.starts()[row], needles.lengths()[row]);
  }

  static int indexOf(byte[] bytes, int from, int to, StringVector needles, int row) {
    return indexOf(bytes, from, to, needles.bytes(), needles.starts()[row], needles.lengths()[row]);
  }

  /**
   * The first position of the needle within {@code bytes[from..to)}, or -1. Eight positions at a
   * time are tested for the needle's first, middle and last byte, and only those that pass are
   * compared in full.
   */
  static int indexOf(byte[] bytes, int from, int to, byte[] needle, int start, int length) {
    int last = to - length;
    if (length == 0) {
      return from <= to ? from : -1;
    }
    int middle = length >> 1;
    int end = length - 1;
    long firstBytes = Utf8.LOW_BITS * (needle[start] & 0xFF);
    long middleBytes = Utf8.LOW_BITS * (needle[start + middle] & 0xFF);
    long endBytes = Utf8.LOW_BITS * (needle[start + end] & 0xFF);
    int lastWord = Math.min(last, bytes.length - Long.BYTES - end);
    int at = from;
    for (; at <= lastWord; at += Long.BYTES) {
      long differences =
          (Utf8.word(bytes, at) ^ firstBytes)
              | (Utf8.word(bytes, at + middle) ^ middleBytes)
              | (Utf8.word(bytes, at + end) ^ endBytes);
      // Marks every zero byte, and now and then the byte after one.
      long candidates = (differences - Utf8.LOW_BITS) & ~differences & Utf8.HIGH_BITS;
      for (; candidates != 0; candidates &= candidates - 1) {
        int found = at + (Long.numberOfTrailingZeros(candidates) >> 3);
        if (found <= last && isAt(bytes, found, needle, start, length)) {
          return found;
        }
      }
    }
    for (; at <= last; at++) {
      if (bytes[at] == needle[start] && isAt(bytes, at, needle, start, length)) {
        return at;
      }
    }
    return -1;
  }
}
