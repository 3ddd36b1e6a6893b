package dev.stele.engine.function.cast;

/** Reads runs of decimal digits a word at a time, with no branch on their length or content. */
final class Digits {
  static final long ZEROS = 0x3030303030303030L;

  private Digits() {}

  /**
   * The value of 1 to 16 digits, or a negative number if there is anything else. The array must
   * have eight more bytes after them.
   */
  static long read(byte[] bytes, int start, int length) {
    if (length <= Long.BYTES) {
      return length < 1 ? -1 : readWord(bytes, start, length);
    }
    if (length > 2 * Long.BYTES) {
      return -1;
    }
    long upper = readWord(bytes, start, length - Long.BYTES);
    long lower = readWord(bytes, start + length - Long.BYTES, Long.BYTES);
    return (upper | lower) < 0 ? -1 : upper * 100_000_000 + lower;
  }

  /** Whether every byte is from 0 to 9. */
  static boolean allBelowTen(long word) {
    return (((word + 0x7676767676767676L) | word) & Utf8.HIGH_BITS) == 0;
  }

  /** Makes each byte ten times itself plus the next. */
  static long pairs(long digits) {
    return digits * 10 + (digits >>> 8);
  }

  private static long readWord(byte[] bytes, int start, int length) {
    long digits = (Utf8.word(bytes, start) ^ ZEROS) << (Long.SIZE - Byte.SIZE * length);
    long fours = ((pairs(digits) & 0x00FF00FF00FF00FFL) * (1 + (100L << 16))) >>> 16;
    long value = ((fours & 0x0000FFFF0000FFFFL) * (1 + (10_000L << 32))) >>> 32;
    return allBelowTen(digits) ? value : -1;
  }
}
