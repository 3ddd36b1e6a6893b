package dev.stele.api.table;

import dev.stele.api.expression.Literal;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * The hash that assigns rows to buckets, and so a part of the stored format. It depends on a value
 * and not on the width of its type. A row's hash starts at 0 and {@linkplain #combine combines} the
 * hash of each bucket column in turn.
 */
public final class BucketHash {
  public static final long OF_NULL = 0x2545F4914F6CDD1DL;

  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private BucketHash() {}

  public static long ofLong(long value) {
    long mixed = (value ^ (value >>> 32)) * GOLDEN_RATIO;
    mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
    return mixed ^ (mixed >>> 32);
  }

  public static long ofInt128(long high, long low) {
    return high == low >> 63 ? ofLong(low) : ofLong(low ^ ofLong(high + GOLDEN_RATIO));
  }

  public static long ofDouble(double value) {
    return ofLong(Double.doubleToLongBits(value + 0.0));
  }

  public static long ofBytes(byte[] bytes, int start, int length) {
    long hash = GOLDEN_RATIO * (length + 1L);
    int end = start + length;
    int at = start;
    for (; at + Long.BYTES <= end; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ (long) WORDS.get(bytes, at)) * GOLDEN_RATIO, 29);
    }
    long tail = 0;
    if (at + Long.BYTES <= bytes.length) {
      tail = (long) WORDS.get(bytes, at) & ((1L << ((end - at) * Byte.SIZE)) - 1);
    } else {
      for (int i = end - 1; i >= at; i--) {
        tail = (tail << Byte.SIZE) | (bytes[i] & 0xFF);
      }
    }
    return ofLong(hash ^ tail);
  }

  public static long of(Literal literal) {
    Object value = literal.value();
    if (value == null) {
      return OF_NULL;
    }
    if (value instanceof String text) {
      byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
      return ofBytes(bytes, 0, bytes.length);
    }
    if (value instanceof BigInteger wide) {
      return ofInt128(wide.shiftRight(Long.SIZE).longValue(), wide.longValue());
    }
    return value instanceof Double number ? ofDouble(number) : ofLong(literal.asLong());
  }

  public static long combine(long rowHash, long valueHash) {
    return rowHash * GOLDEN_RATIO + valueHash;
  }

  /** Uses the high half of the hash, which leaves the low half evenly spread within a bucket. */
  public static int bucket(long rowHash, int buckets) {
    return (int) (((rowHash >>> 32) * buckets) >>> 32);
  }

  public static int bucket(List<Literal> key, int buckets) {
    long hash = 0;
    for (Literal value : key) {
      hash = combine(hash, of(value));
    }
    return bucket(hash, buckets);
  }
}
