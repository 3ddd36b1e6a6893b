package dev.stele.engine.storage.segment;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.RangeBound;
import dev.stele.engine.source.Split.BlockRange;
import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.ByteSource;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The first and the last sort key of each block, or as many of their leading columns as are short.
 *
 * <pre>
 * for each block, first key and then last key:
 *   bound*  the values of the leading key columns, as in {@link Bounds}
 *   bound   unknown, which ends the key
 * </pre>
 */
final class KeyIndex {
  private static final int MAX_COLUMNS = 4;

  private final List<RangeBound> firsts = new ArrayList<>();
  private final List<RangeBound> lasts = new ArrayList<>();

  /** Reads keys of today's key columns: any may be new, and the last ones may have been dropped. */
  KeyIndex(Footer footer, List<ColumnDescriptor> keyColumns, int blockCount) {
    ByteSource in = footer.keyIndex();
    for (int block = 0; block < blockCount; block++) {
      firsts.add(new RangeBound(readKey(in, keyColumns, footer), false));
      lasts.add(new RangeBound(readKey(in, keyColumns, footer), true));
    }
  }

  static void write(List<ColumnDescriptor> columns, List<Vector> keys, int[] order, ByteSink out) {
    for (int from = 0; from < order.length; from += Batch.MAX_ROWS) {
      int last = Math.min(from + Batch.MAX_ROWS, order.length) - 1;
      writeKey(columns, keys, order[from], false, out);
      writeKey(columns, keys, order[last], true, out);
    }
  }

  /**
   * Shortened keys need not ascend, but each is a true bound: so a block that a search finds to be
   * wholly on one side still proves the same of every block beyond it.
   */
  BlockRange blocksBetween(RangeBound lower, RangeBound upper) {
    int from = firstAfter(0, block -> lasts.get(block).compareTo(lower) < 0);
    return new BlockRange(from, firstAfter(from, block -> firsts.get(block).compareTo(upper) <= 0));
  }

  private int firstAfter(int start, IntPredicate isBefore) {
    int low = start;
    int high = firsts.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (isBefore.test(middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static void writeKey(
      List<ColumnDescriptor> columns, List<Vector> keys, int row, boolean roundUp, ByteSink out) {
    boolean exact = true;
    for (int i = 0; exact && i < Math.min(keys.size(), MAX_COLUMNS); i++) {
      Vector key = keys.get(i);
      Literal bound =
          roundUp
              ? Bounds.atLeast(key, row, columns.get(i).type())
              : Bounds.atMost(key, row, columns.get(i).type());
      if (bound != null) {
        Bounds.write(bound, out);
      }
      exact = Bounds.isExact(key, row);
    }
    Bounds.write(null, out);
  }

  private static List<Literal> readKey(
      ByteSource in, List<ColumnDescriptor> keyColumns, Footer footer) {
    List<Literal> values = new ArrayList<>();
    int known = 0;
    for (ColumnDescriptor column : keyColumns) {
      boolean added = footer.column(column.id()) == null;
      Literal value = added ? column.backfill() : Bounds.read(in, column.type());
      if (value == null) {
        // The value before may have been cut, so added columns must not follow it.
        return values.subList(0, known);
      }
      values.add(value);
      known = added ? known : values.size();
    }
    Bounds.skipThroughUnknown(in);
    return values.subList(0, known);
  }
}
