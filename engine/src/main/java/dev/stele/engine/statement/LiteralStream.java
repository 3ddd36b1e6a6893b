package dev.stele.engine.statement;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of literals as batches, in order and on the reader's own thread. */
final class LiteralStream implements BatchStream {
  private final List<DataType> types;
  private final List<List<Literal>> rows;
  private int next;

  LiteralStream(List<DataType> types, List<List<Literal>> rows) {
    this.types = types;
    this.rows = rows;
  }

  @Override
  public @Nullable Batch next() {
    List<List<Literal>> chunk = rows.subList(next, Math.min(rows.size(), next + Batch.MAX_ROWS));
    if (chunk.isEmpty()) {
      return null;
    }
    next += chunk.size();
    List<Vector> columns = new ArrayList<>();
    for (int column = 0; column < types.size(); column++) {
      VectorBuilder builder = VectorBuilder.of(types.get(column));
      for (List<Literal> row : chunk) {
        builder.append(row.get(column));
      }
      columns.add(builder.build());
    }
    return Batch.of(chunk.size(), columns, Scratch.forRows(chunk.size()));
  }

  @Override
  public void close() {}
}
