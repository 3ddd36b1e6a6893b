package dev.stele.engine.load.format;

import static dev.stele.engine.function.cast.Utf8.HIGH_BITS;
import static dev.stele.engine.function.cast.Utf8.LOW_BITS;
import static dev.stele.engine.function.cast.Utf8.word;

/**
 * Finds bytes eight at a time. A search may read past its end, so its array has {@link #PADDING}
 * bytes to spare.
 */
final class ByteSearch {
  static final int PADDING = 64;

  private ByteSearch() {}

  /** A word of eight copies of the byte. */
  static long repeat(byte value) {
    return (value & 0xFFL) * LOW_BITS;
  }

  /** Has the top bit of each byte in which the two words agree. */
  static long matches(long word, long pattern) {
    long difference = word ^ pattern;
    return ~(((difference & ~HIGH_BITS) + ~HIGH_BITS) | difference) & HIGH_BITS;
  }

  /** The first position in {@code [from, end)} that holds either byte, or else {@code end}. */
  static int indexOfEither(byte[] bytes, int from, int end, byte first, byte second) {
    long firsts = repeat(first);
    long seconds = repeat(second);
    for (int at = from; at < end; at += Long.BYTES) {
      long word = word(bytes, at);
      long found = matches(word, firsts) | matches(word, seconds);
      if (found != 0) {
        return Math.min(end, at + (Long.numberOfTrailingZeros(found) >>> 3));
      }
    }
    return end;
  }

  static int count(byte[] bytes, int from, int end, byte value) {
    long pattern = repeat(value);
    int count = 0;
    int at = from;
    for (; at <= end - Long.BYTES; at += Long.BYTES) {
      count += Long.bitCount(matches(word(bytes, at), pattern));
    }
    for (; at < end; at++) {
      count += bytes[at] == value ? 1 : 0;
    }
    return count;
  }

  static boolean contains(byte[] bytes, int end, byte value) {
    return indexOfEither(bytes, 0, end, value, value) < end;
  }
}
