package dev.stele.engine.load.merge;

import dev.stele.engine.vector.RowComparator;
import dev.stele.engine.vector.Vector;
import java.util.List;

/** The order in which segments are sorted: NULL is a value, and comes before all others. */
final class KeyOrder {
  private KeyOrder() {}

  static RowComparator of(List<Vector> left, List<Vector> right) {
    if (left.size() == 1) {
      return of(left.getFirst(), right.getFirst());
    }
    RowComparator[] columns = new RowComparator[left.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = of(left.get(i), right.get(i));
    }
    return (l, r) -> {
      int order = 0;
      for (int i = 0; order == 0 && i < columns.length; i++) {
        order = columns[i].compare(l, r);
      }
      return order;
    };
  }

  static RowComparator of(Vector left, Vector right) {
    RowComparator values = RowComparator.of(left, right);
    if (left.nulls() == null && right.nulls() == null) {
      return values;
    }
    return (l, r) ->
        left.isNull(l) || right.isNull(r)
            ? Boolean.compare(right.isNull(r), left.isNull(l))
            : values.compare(l, r);
  }

  /**
   * The first of the sorted left rows from {@code from} to {@code to} that is not below a right
   * row, or {@code to}. The nearer it is to {@code from}, the fewer comparisons this takes.
   *
   * @param above whether to pass over equal rows too
   */
  static int seek(RowComparator order, int from, int to, int right, boolean above) {
    int limit = above ? 1 : 0;
    int low = from;
    int high = from;
    for (int step = 1; high < to && order.compare(high, right) < limit; step *= 2) {
      low = high + 1;
      high += step;
    }
    return bisect(order, low, Math.min(high, to), right, limit);
  }

  /** The first of the sorted left rows that is not below a right row, wherever it may be. */
  static int bisect(RowComparator order, int from, int to, int right) {
    return bisect(order, from, to, right, 0);
  }

  private static int bisect(RowComparator order, int from, int to, int right, int limit) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (order.compare(middle, right) < limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
