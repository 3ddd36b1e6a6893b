package dev.stele.engine.function.scalar;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.BucketHash;
import dev.stele.api.type.DataType;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.IntegerBitmap;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.StringVector;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Set;

/** The sets behind IN lists. Each takes linear time to build and constant time to probe. */
public final class Membership {
  private static final int BITS_PER_CONSTANT = 256;
  private static final int SMALL_BITMAP = 1 << 15;

  private Membership() {}

  /** Tests values of a type against constants, none of them NULL, in the same representation. */
  public static Condition of(DataType type, List<Literal> constants) {
    if (type.kind().isByteString()) {
      Texts texts = new Texts(constants);
      return (in, out) -> texts.select(in.text(0), out);
    }
    Set<BigInteger> wide = new HashSet<>();
    long[] keys = new long[constants.size()];
    int count = 0;
    for (Literal constant : constants) {
      if (constant.value() instanceof BigInteger large) {
        wide.add(large);
      } else if (constant.value() instanceof Double real) {
        keys[count++] = DoubleVector.sortable(real);
      } else {
        keys[count++] = constant.asLong();
      }
    }
    Longs longs = longs(Arrays.copyOf(keys, count));
    return (in, out) ->
        in.get(0) instanceof Int128Vector values
            ? selectWide(values, longs, wide, out)
            : longs.select(LongVector.sortable(in.get(0), in.scratch()), out);
  }

  private static Longs longs(long[] keys) {
    if (keys.length == 0) {
      return new Bitmap(keys);
    }
    LongSummaryStatistics bounds = Arrays.stream(keys).summaryStatistics();
    long span = bounds.getMax() - bounds.getMin();
    return span >= 0
            && span
                < Math.min(
                    SMALL_BITMAP + (long) BITS_PER_CONSTANT * keys.length, IntegerBitmap.MAX_SPAN)
        ? new Bitmap(keys)
        : new Table(keys);
  }

  private static int selectWide(Int128Vector values, Longs longs, Set<BigInteger> wide, int[] out) {
    int count = 0;
    for (int i = 0; i < values.size(); i++) {
      long high = values.high()[i];
      long low = values.low()[i];
      out[count] = i;
      if (high == low >> 63) {
        count += longs.count(low);
      } else if (!wide.isEmpty() && wide.contains(Int128Vector.toBigInteger(high, low))) {
        count++;
      }
    }
    return count;
  }

  /** A power of two that leaves a table mostly empty, so that few probes go on to a second slot. */
  private static int slotsFor(int entries) {
    return Math.max(256, Integer.highestOneBit(entries) * 8);
  }

  private interface Longs {
    /** 1 for a member and 0 for any other value. */
    int count(long value);

    int select(LongVector values, int[] out);
  }

  private record Bitmap(IntegerBitmap members) implements Longs {
    Bitmap(long[] keys) {
      this(new IntegerBitmap(LongVector.of(keys.length, keys, null)));
    }

    @Override
    public int count(long value) {
      return members.contains(value) ? 1 : 0;
    }

    @Override
    public int select(LongVector values, int[] out) {
      return members.select(values, out);
    }
  }

  /** Open addressing, in which zero marks an empty slot. */
  private static final class Table implements Longs {
    private final long[] slots;
    private final boolean hasZero;

    Table(long[] keys) {
      slots = new long[slotsFor(keys.length)];
      boolean zero = false;
      for (long key : keys) {
        zero |= key == 0;
        slots[find(key)] = key;
      }
      hasZero = zero;
    }

    @Override
    public int count(long value) {
      return (value == 0 ? hasZero : slots[find(value)] != 0) ? 1 : 0;
    }

    @Override
    public int select(LongVector vector, int[] out) {
      long[] values = vector.values();
      int size = vector.size();
      int found = 0;
      for (int row = 0; row < size; row++) {
        out[found] = row;
        found += count(values[row]);
      }
      return found;
    }

    private int find(long key) {
      int mask = slots.length - 1;
      int slot = (int) BucketHash.ofLong(key) & mask;
      while (slots[slot] != 0 && slots[slot] != key) {
        slot = (slot + 1) & mask;
      }
      return slot;
    }
  }

  private static final class Texts {
    private final byte[][] slots;

    /** A bit for each member's length, modulo 64, which spares most other values their hash. */
    private long lengths;

    Texts(List<Literal> constants) {
      slots = new byte[slotsFor(constants.size())][];
      for (Literal constant : constants) {
        byte[] text = constant.asString().getBytes(StandardCharsets.UTF_8);
        slots[find(text, 0, text.length)] = text;
        lengths |= 1L << text.length;
      }
    }

    int select(StringVector values, int[] out) {
      int count = 0;
      for (int i = 0; i < values.size(); i++) {
        int length = values.lengths()[i];
        if (((lengths >>> length) & 1) != 0) {
          out[count] = i;
          count += slots[find(values.bytes(), values.starts()[i], length)] == null ? 0 : 1;
        }
      }
      return count;
    }

    private int find(byte[] bytes, int start, int length) {
      int mask = slots.length - 1;
      int slot = (int) BucketHash.ofBytes(bytes, start, length) & mask;
      while (slots[slot] != null
          && !(slots[slot].length == length
              && ByteSearch.isAt(bytes, start, slots[slot], 0, length))) {
        slot = (slot + 1) & mask;
      }
      return slot;
    }
  }
}
