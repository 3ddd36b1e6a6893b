package dev.stele.client.arrow;

import dev.stele.api.expression.Literal;
import java.util.List;

/** Some rows of a result, by column. Immutable, and valid for as long as it is kept. */
public final class RowBatch {
  private final int rowCount;
  private final ColumnData[] columns;

  public RowBatch(List<Column> schema, BatchBuffers buffers) {
    rowCount = buffers.rowCount();
    columns = new ColumnData[schema.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new ColumnData(schema.get(i).type(), buffers);
    }
  }

  public int rowCount() {
    return rowCount;
  }

  /** The column at a position that counts from 0. */
  public ColumnData column(int index) {
    return columns[index];
  }

  /** One row as boxed values; read whole columns where speed matters. */
  public List<Literal> row(int row) {
    return List.of(columns).stream().map(column -> column.literal(row)).toList();
  }
}
