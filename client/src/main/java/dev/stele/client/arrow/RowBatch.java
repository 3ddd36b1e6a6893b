package dev.stele.client.arrow;

import com.google.flatbuffers.Table;
import dev.stele.api.expression.Literal;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.RecordBatch;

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

  RowBatch(int rowCount, ColumnData[] columns) {
    this.rowCount = rowCount;
    this.columns = columns;
  }

  /** A batch of values that fit their columns' types. */
  public static RowBatch of(List<Column> schema, List<List<Literal>> rows) {
    BatchWriter writer = new BatchWriter(schema);
    rows.forEach(writer::append);
    return of(schema, writer.drain());
  }

  /** The rows of a record batch that this process wrote. */
  public static RowBatch of(List<Column> schema, ArrowMessage message) {
    Table header = Message.getRootAsMessage(message.header().duplicate()).header(new RecordBatch());
    ByteBuffer body = message.copy().buffers().get(0);
    return new RowBatch(schema, new BatchBuffers((RecordBatch) header, body));
  }

  public int rowCount() {
    return rowCount;
  }

  /** How many bytes its columns took to send, without their dictionaries. */
  public long bytes() {
    long bytes = 0;
    for (ColumnData column : columns) {
      bytes += column.bytes();
    }
    return bytes;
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
