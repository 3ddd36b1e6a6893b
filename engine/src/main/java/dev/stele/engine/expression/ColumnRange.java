package dev.stele.engine.expression;

import dev.stele.engine.function.scalar.Arguments;
import dev.stele.engine.function.scalar.Interval;
import dev.stele.engine.function.scalar.Selections;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.PackedLongs;
import dev.stele.engine.vector.Vector;

/** Selects the rows in which a column lies in an interval, on its packed form if it has one. */
record ColumnRange(int column, Interval interval) implements RowFilter {
  ColumnRange intersect(ColumnRange other) {
    return new ColumnRange(column, interval.intersect(other.interval));
  }

  @Override
  public int select(Batch batch, int[] out) {
    if (batch.untouchedSource(column) instanceof PackedLongs page) {
      return interval.select(page, out, batch.scratch());
    }
    Vector[] values = {batch.column(column)};
    Arguments in = new Arguments(values, batch.size(), true, batch.scratch());
    return Selections.dropNulls(out, interval.select(in, out), in.nulls());
  }
}
