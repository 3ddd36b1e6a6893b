package dev.stele.engine.exec.join;

import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Variable;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Constants;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.util.List;

/** The columns of the side that an outer join found no match on. */
final class NullRow {
  private final List<Vector> columns;

  NullRow(List<Variable> variables) {
    this.columns =
        variables.stream()
            .map(variable -> Constants.repeat(Literal.nullOf(variable.type()), Batch.MAX_ROWS))
            .toList();
  }

  Batch batch(int size, Scratch scratch) {
    return Batch.of(
        size, columns.stream().map(column -> column.with(size, column.nulls())).toList(), scratch);
  }
}
