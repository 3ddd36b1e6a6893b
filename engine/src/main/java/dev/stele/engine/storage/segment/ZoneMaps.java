package dev.stele.engine.storage.segment;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.source.ZoneMap;
import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.ByteSource;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import java.util.function.IntBinaryOperator;

/**
 * Finds and stores the zone map of a block.
 *
 * <pre>
 * byte   bit 0: some row is NULL; bit 1: some row is not, and the bounds follow
 * bound  the least value, as in {@link Bounds}
 * bound  the greatest
 * </pre>
 */
final class ZoneMaps {
  static final ZoneMap ONLY_NULLS = new ZoneMap(null, null, true, false);

  private static final int HAS_NULL = 1;
  private static final int HAS_VALUE = 2;

  private ZoneMaps() {}

  /**
   * The map of a block in which not every row is NULL. It has a NULL mask only if some row is,
   * integers have tight bounds, and a dictionary is sorted.
   */
  static ZoneMap of(Vector block, DataType type) {
    return switch (block) {
      case LongVector longs ->
          new ZoneMap(
              new Literal(type, longs.min()),
              new Literal(type, longs.max()),
              block.nulls() != null,
              true);
      case Int128Vector wide -> {
        long[] high = wide.high();
        long[] low = wide.low();
        yield search(block, type, (a, b) -> Int128Vector.compare(high[a], low[a], high[b], low[b]));
      }
      case DoubleVector doubles -> ofDoubles(doubles, type);
      case DictionaryVector coded -> ofCodes(coded, type);
      case StringVector text -> ofText(text, type);
    };
  }

  static void write(ZoneMap map, ByteSink out) {
    out.writeByte((map.hasNull() ? HAS_NULL : 0) | (map.hasValue() ? HAS_VALUE : 0));
    if (map.hasValue()) {
      Bounds.write(map.min(), out);
      Bounds.write(map.max(), out);
    }
  }

  static ZoneMap read(ByteSource in, DataType type) {
    int flags = in.readByte();
    return (flags & HAS_VALUE) == 0
        ? ONLY_NULLS
        : new ZoneMap(Bounds.read(in, type), Bounds.read(in, type), (flags & HAS_NULL) != 0, true);
  }

  private static ZoneMap ofDoubles(DoubleVector block, DataType type) {
    double[] values = block.values();
    return search(
        block,
        type,
        (a, b) -> Long.compare(DoubleVector.sortable(values[a]), DoubleVector.sortable(values[b])));
  }

  private static ZoneMap ofCodes(DictionaryVector block, DataType type) {
    int[] codes = block.codes();
    int least = Integer.MAX_VALUE;
    int greatest = 0;
    for (int row = 0; row < block.size(); row++) {
      least = Math.min(least, codes[row]);
      greatest = Math.max(greatest, codes[row]);
    }
    return between(block.dictionary(), least, greatest, block.nulls() != null, type);
  }

  /** Compares whole values only where their first bytes do not rule them out. */
  private static ZoneMap ofText(StringVector block, DataType type) {
    int least = firstValue(block);
    int greatest = least;
    long low = block.sortDigit(least, 0);
    long high = low;
    for (int row = least + 1; row < block.size(); row++) {
      long digit = block.sortDigit(row, 0);
      if (block.isNull(row)) {
        continue;
      }
      if (Long.compareUnsigned(digit, low) <= 0 && block.compare(row, block, least) < 0) {
        least = row;
        low = digit;
      }
      if (Long.compareUnsigned(digit, high) >= 0 && block.compare(row, block, greatest) > 0) {
        greatest = row;
        high = digit;
      }
    }
    return between(block, least, greatest, block.nulls() != null, type);
  }

  private static int firstValue(Vector block) {
    int row = 0;
    while (block.isNull(row)) {
      row++;
    }
    return row;
  }

  private static ZoneMap search(Vector block, DataType type, IntBinaryOperator comparison) {
    int least = firstValue(block);
    int greatest = least;
    for (int row = least + 1; row < block.size(); row++) {
      if (block.isNull(row)) {
        continue;
      }
      if (comparison.applyAsInt(row, least) < 0) {
        least = row;
      } else if (comparison.applyAsInt(row, greatest) > 0) {
        greatest = row;
      }
    }
    return between(block, least, greatest, block.nulls() != null, type);
  }

  private static ZoneMap between(
      Vector values, int least, int greatest, boolean hasNull, DataType type) {
    return new ZoneMap(
        Bounds.atMost(values, least, type), Bounds.atLeast(values, greatest, type), hasNull, true);
  }
}
