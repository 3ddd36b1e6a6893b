package dev.stele.engine.expression;

import dev.stele.engine.function.scalar.Selections;
import java.util.List;

/** Filters made of other filters. */
final class Filters {
  private Filters() {}

  /** Each filter sees only the rows that passed those before it. */
  static RowFilter all(List<RowFilter> filters) {
    if (filters.size() == 1) {
      return filters.getFirst();
    }
    return (batch, out) -> {
      Remaining passed = new Remaining(batch);
      for (int i = 0; i < filters.size() && passed.count() > 0; i++) {
        int[] rows = passed.buffer();
        passed.keep(rows, filters.get(i).select(passed.batch(), rows));
      }
      System.arraycopy(passed.positions(), 0, out, 0, passed.count());
      return passed.count();
    };
  }

  /** Each filter sees only the rows that failed those before it. */
  static RowFilter any(List<RowFilter> filters) {
    return complement(all(filters.stream().map(Filters::complement).toList()));
  }

  /** The rows that a filter does not select. */
  static RowFilter complement(RowFilter filter) {
    return (batch, out) ->
        Selections.complement(out, filter.select(batch, out), batch.size(), out, batch.scratch());
  }

  /** TRUE for the rows that a filter selects, and FALSE for the others. */
  static Evaluator asValue(RowFilter filter) {
    return batch -> {
      int[] rows = batch.scratch().ints();
      int count = filter.select(batch, rows);
      return Selections.toBooleans(rows, count, batch.size(), null, batch.scratch());
    };
  }
}
