package dev.stele.engine.storage.encoding;

import java.util.Arrays;

/**
 * Integers as multiples of a common factor above the least of them.
 *
 * <pre>
 * signed    base
 * byte      width in bits: 0 to 56, or 64. If it is 0, every value is the base and nothing follows
 * unsigned  factor
 * bytes     for each value, (value - base) / factor in width bits, lowest first; padded to a byte
 * </pre>
 */
final class BitPackedEncoding {
  /** The widest value that one unaligned load of a long always covers. */
  private static final int MAX_PARTIAL_WIDTH = 56;

  private BitPackedEncoding() {}

  /** The bits that an unsigned number needs. */
  static int width(long span) {
    return Long.SIZE - Long.numberOfLeadingZeros(span);
  }

  static void write(long[] values, int size, long min, long max, ByteSink out) {
    out.writeSigned(min);
    if (min == max) {
      out.writeByte(0);
      return;
    }
    long factor = commonFactor(values, size, min, max - min);
    int needed = width(Long.divideUnsigned(max - min, factor));
    int width = needed > MAX_PARTIAL_WIDTH ? Long.SIZE : needed;
    out.writeByte(width);
    out.writeUnsigned(factor);
    int length = byteLength(size, width);
    byte[] bytes = out.reserve(length);
    if (width == Long.SIZE) {
      for (int i = 0; i < size; i++) {
        Bytes.putLong(bytes, out.size() + i * Long.BYTES, values[i] - min);
      }
    } else {
      pack(values, size, min, factor, width, bytes, out.size());
    }
    out.resize(out.size() + length);
  }

  static void read(ByteSource in, int size, long[] out) {
    long base = in.readSigned();
    int width = in.readByte();
    if (width == 0) {
      Arrays.fill(out, 0, size, base);
      return;
    }
    long factor = in.readUnsigned();
    byte[] bytes = in.array();
    int start = in.skip(byteLength(size, width));
    long mask = -1L >>> -width;
    // Only the last few values can be too near the end of the array for a whole long.
    int whole = Math.clamp((bytes.length - start - Long.BYTES) * 8L / width, 0, size);
    unpack(bytes, start, width, base, factor, whole, out);
    for (int i = whole, bit = whole * width; i < size; i++, bit += width) {
      out[i] =
          base + factor * ((Bytes.getPaddedLong(bytes, start + (bit >>> 3)) >>> (bit & 7)) & mask);
    }
  }

  /** One load serves two values, if they are narrow enough. */
  private static void unpack(
      byte[] bytes, int start, int width, long base, long factor, int count, long[] out) {
    long mask = -1L >>> -width;
    int paired = 2 * width <= MAX_PARTIAL_WIDTH ? count & -2 : 0;
    for (int i = 0, bit = 0; i < paired; i += 2, bit += 2 * width) {
      long word = Bytes.getLong(bytes, start + (bit >>> 3)) >>> (bit & 7);
      out[i] = base + factor * (word & mask);
      out[i + 1] = base + factor * ((word >>> width) & mask);
    }
    for (int i = paired, bit = paired * width; i < count; i++, bit += width) {
      out[i] = base + factor * ((Bytes.getLong(bytes, start + (bit >>> 3)) >>> (bit & 7)) & mask);
    }
  }

  private static int byteLength(int size, int width) {
    return (size * width + 7) >>> 3;
  }

  private static void pack(
      long[] values, int size, long min, long factor, int width, byte[] out, int start) {
    int shift = Long.numberOfTrailingZeros(factor);
    long inverse = inverse(factor >>> shift);
    int at = start;
    long pending = 0;
    int bits = 0;
    for (int i = 0; i < size; i++) {
      pending |= (((values[i] - min) >>> shift) * inverse) << bits;
      bits += width;
      Bytes.putLong(out, at, pending);
      at += bits >>> 3;
      pending >>>= bits & ~7;
      bits &= 7;
    }
  }

  /** The greatest common divisor of the distances from {@code min}; 1 if it would save nothing. */
  private static long commonFactor(long[] values, int size, long min, long span) {
    long factor = span;
    int checked = 0;
    while (factor != 1 && checked < size) {
      checked = skipMultiples(values, checked, size, min, factor);
      for (long rest = checked < size ? values[checked] - min : 0; rest != 0; ) {
        long divisor = rest;
        rest = Long.remainderUnsigned(factor, divisor);
        factor = divisor;
      }
    }
    return width(Long.divideUnsigned(span, factor)) > MAX_PARTIAL_WIDTH ? 1 : factor;
  }

  /** Finds the first distance that the factor does not divide, without dividing each. */
  private static int skipMultiples(long[] values, int from, int size, long min, long factor) {
    int shift = Long.numberOfTrailingZeros(factor);
    long inverse = inverse(factor >>> shift);
    long greatestQuotient = Long.divideUnsigned(-1L, factor);
    for (int i = from; i < size; i++) {
      long quotient = Long.rotateRight((values[i] - min) * inverse, shift);
      if (Long.compareUnsigned(quotient, greatestQuotient) > 0) {
        return i;
      }
    }
    return size;
  }

  /** Multiplying a multiple of an odd number by its inverse modulo 2^64 divides it exactly. */
  private static long inverse(long odd) {
    long inverse = odd;
    while (inverse * odd != 1) {
      inverse *= 2 - inverse * odd;
    }
    return inverse;
  }
}
