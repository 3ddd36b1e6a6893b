package dev.stele.engine.statement.lookup;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.engine.source.LiveSplit;
import dev.stele.engine.source.Split;
import dev.stele.engine.vector.Page;
import dev.stele.engine.vector.Scratch;
import java.util.Arrays;
import java.util.List;

/** Finds one key in blocks that are sorted by it, without unpacking their pages. */
final class BlockSearch {
  private final List<ColumnDescriptor> columns;
  private final List<Literal> key;
  private final Scratch scratch = Scratch.forOneRow();
  private final Scratch.Mark empty = scratch.mark();
  private final int[] probed = new int[1];

  BlockSearch(List<ColumnDescriptor> columns, List<Literal> key) {
    this.columns = columns;
    this.key = key;
  }

  /** The block's rows that have the key and are not deleted. */
  int[] liveRows(LiveSplit live, int block) {
    Split split = live.split();
    int from = 0;
    int to = split.rowCount(block);
    // Among rows that agree on the leading columns, the next column ascends.
    for (int column = 0; column < key.size() && from < to; column++) {
      Page page = split.column(columns.get(column).id()).page(block);
      from = firstAbove(page, column, from, to, -1);
      boolean few = from + 1 < to && compare(page, column, from + 1) > 0;
      to = firstAbove(page, column, from, few ? from + 1 : to, 0);
    }
    int[] rows = new int[to - from];
    int count = 0;
    for (int row = from; row < to; row++) {
      if (!live.isDeleted(block, row)) {
        rows[count++] = row;
      }
    }
    return count == rows.length ? rows : Arrays.copyOf(rows, count);
  }

  /** The first row in the range whose comparison with the key gives more than {@code order}. */
  private int firstAbove(Page page, int column, int from, int to, int order) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (compare(page, column, middle) > order) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  private int compare(Page page, int column, int row) {
    scratch.release(empty);
    probed[0] = row;
    Literal value = page.gather(probed, 1, scratch).literal(0, columns.get(column).type());
    return Integer.signum(value.compareTo(key.get(column)));
  }
}
