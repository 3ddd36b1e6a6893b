package dev.stele.api.table;

import dev.stele.api.expression.Literal;
import java.util.List;

/**
 * A point in the order of partition keys, which compare column by column with NULL first.
 *
 * @param values the leading columns' values
 * @param maxValue whether the remaining columns are MAXVALUE; otherwise they are MIN_VALUE, which
 *     is below NULL
 */
public record RangeBound(List<Literal> values, boolean maxValue) implements Comparable<RangeBound> {
  public static final RangeBound MIN = new RangeBound(List.of(), false);
  public static final RangeBound MAX = new RangeBound(List.of(), true);

  public RangeBound {
    values = List.copyOf(values);
  }

  /** The lowest point whose key starts with these values; for a whole key, that key. */
  public static RangeBound below(List<Literal> values) {
    return new RangeBound(values, false);
  }

  @Override
  public int compareTo(RangeBound other) {
    int shared = Math.min(values.size(), other.values.size());
    for (int i = 0; i < shared; i++) {
      int order = values.get(i).compareTo(other.values.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(rankAt(shared), other.rankAt(shared));
  }

  private int rankAt(int column) {
    return column < values.size() ? 0 : maxValue ? 1 : -1;
  }
}
