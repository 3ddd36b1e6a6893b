package dev.stele.engine.plan.prune;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.RangeBound;
import dev.stele.api.table.TableDescriptor;
import java.util.ArrayList;
import java.util.List;

/** Bounds, both included, on the sort keys of the wanted rows. */
public record KeyRange(RangeBound lower, RangeBound upper) {
  /** Follows the key's columns for as long as each is fixed to one value, and one further. */
  public static KeyRange of(TableDescriptor table, Constraints constraints) {
    List<Literal> lower = new ArrayList<>();
    List<Literal> upper = new ArrayList<>();
    for (ColumnDescriptor column : table.keyColumns()) {
      List<ValueRange> ranges = constraints.allowed(column.id()).ranges();
      if (ranges.isEmpty()) {
        break;
      }
      ValueRange span = ranges.getFirst().upTo(ranges.getLast());
      Literal high = span.high();
      if (high != null) {
        upper.add(high);
      }
      if (!span.low().isNull() || span.isPoint()) {
        lower.add(span.low());
      }
      if (!span.isPoint()) {
        break;
      }
    }
    return new KeyRange(new RangeBound(lower, false), new RangeBound(upper, true));
  }
}
