package dev.stele.engine.vector;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;

/**
 * Tests a long's worth of small values against a range at once. Each lane's top bit must be clear:
 * adding a constant then sets it exactly if the value reaches a bound, and a multiplication moves
 * those bits next to each other.
 */
final class Lanes {
  private static final long BYTE_ONES = 0x0101010101010101L;
  private static final long CHAR_ONES = 0x0001000100010001L;
  private static final long BYTE_LINE_UP = 0x0002040810204081L;
  private static final long CHAR_LINE_UP = 0x0000200040008001L;

  private static final int WORDS_PER_STEP = 16;

  private Lanes() {}

  static boolean canTest(int max, int greatestInLane) {
    return max <= greatestInLane && ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;
  }

  static int selectBetween(byte[] values, int least, int most, int[] out, Scratch scratch) {
    long[] inside = test(MemorySegment.ofArray(values), BYTE_ONES, 0x80, least, most, scratch);
    int count = 0;
    for (int first = 0; first < values.length; first += Long.SIZE) {
      long mask = 0;
      for (int word = 0; word < 8; word++) {
        mask |= (inside[first / 8 + word] * BYTE_LINE_UP) >>> 56 << (8 * word);
      }
      count = RowMasks.append(mask & RowMasks.firstRows(values.length - first), first, out, count);
    }
    return count;
  }

  static int selectBetween(char[] values, int least, int most, int[] out, Scratch scratch) {
    long[] inside = test(MemorySegment.ofArray(values), CHAR_ONES, 0x8000, least, most, scratch);
    int count = 0;
    for (int first = 0; first < values.length; first += Long.SIZE) {
      int at = first / 4;
      long mask =
          sixteenChars(inside, at)
              | sixteenChars(inside, at + 4) << 16
              | sixteenChars(inside, at + 8) << 32
              | sixteenChars(inside, at + 12) << 48;
      count = RowMasks.append(mask & RowMasks.firstRows(values.length - first), first, out, count);
    }
    return count;
  }

  private static long sixteenChars(long[] inside, int at) {
    long interleaved =
        inside[at] >>> 12 | inside[at + 1] >>> 8 | inside[at + 2] >>> 4 | inside[at + 3];
    return (interleaved * CHAR_LINE_UP) >>> 48;
  }

  /** Words in which only the top bits of the lanes within the range are set. */
  private static long[] test(
      MemorySegment values, long ones, long top, int least, int most, Scratch scratch) {
    long[] words = scratch.longs();
    MemorySegment.copy(values, 0, MemorySegment.ofArray(words), 0, values.byteSize());
    // Whole masks' worth: what lies past the values gives bits that the callers drop.
    int count = (int) Math.ceilDiv(values.byteSize(), WORDS_PER_STEP * Long.BYTES) * WORDS_PER_STEP;
    long reaches = (top - least) * ones;
    long exceeds = (top - 1 - most) * ones;
    long tops = top * ones;
    for (int i = 0; i < count; i++) {
      words[i] = (words[i] + reaches) & ~(words[i] + exceeds) & tops;
    }
    return words;
  }
}
