package dev.stele.engine.expression;

import dev.stele.api.error.SteleException;
import dev.stele.engine.function.scalar.Selections;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import java.util.List;

/** Filters made of other filters. */
final class Filters {
  /** Further filters of a chain keep no scratch space, however many there are. */
  private static final int FILTERS_SHARING_COLUMNS = 16;

  private Filters() {}

  /** Each filter sees only the rows that passed those before it. */
  static RowFilter all(List<RowFilter> filters) {
    return filters.size() == 1 ? filters.getFirst() : (batch, out) -> narrow(filters, batch, out);
  }

  /** Columns fetched for a part of the batch are released with it, which keeps the cache warm. */
  private static int narrow(List<RowFilter> filters, Batch batch, int[] out) {
    Remaining passed = new Remaining(batch);
    Scratch.Mark beforeParts = null;
    for (int i = 0; i < filters.size() && passed.count() > 0; i++) {
      int before = passed.count();
      int[] rows = passed.buffer();
      if (beforeParts == null && before < batch.size()) {
        beforeParts = batch.scratch().mark();
      }
      RowFilter filter = filters.get(i);
      int kept =
          i < FILTERS_SHARING_COLUMNS
              ? filter.select(passed.batch(), rows)
              : selectAndRelease(filter, passed.batch(), rows);
      passed.keep(rows, kept);
      if (beforeParts != null && passed.count() < before) {
        batch.scratch().release(beforeParts);
      }
    }
    System.arraycopy(passed.positions(), 0, out, 0, passed.count());
    return passed.count();
  }

  /** Each filter sees only the rows that failed those before it. */
  static RowFilter any(List<RowFilter> filters) {
    return complement(all(filters.stream().map(Filters::complement).toList()));
  }

  /** Selects every row of a batch on which the filter fails. */
  static RowFilter allIfFailing(RowFilter filter) {
    return (batch, out) -> {
      try {
        return filter.select(batch, out);
      } catch (SteleException _) {
        return Selections.all(batch.size(), out);
      }
    };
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

  /** Works on a view of the batch, so that no column fetched for the filter outlives it. */
  private static int selectAndRelease(RowFilter filter, Batch batch, int[] rows) {
    Scratch.Mark mark = batch.scratch().mark();
    int count = filter.select(batch.select(Batch.allRows(), batch.size()), rows);
    batch.scratch().release(mark);
    return count;
  }
}
