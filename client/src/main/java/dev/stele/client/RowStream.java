package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.client.arrow.ArrowTypes;
import dev.stele.client.arrow.BatchWriter;
import dev.stele.client.arrow.Column;
import dev.stele.client.wire.FlightData;
import dev.stele.client.wire.Protobuf;
import java.util.List;
import java.util.function.Consumer;

/**
 * Rows on their way to a table, written by one thread. Closing the stream before it has been ended
 * loads nothing. The server's refusal, such as LABEL_EXISTS, is thrown by a later append or by the
 * ending.
 */
public abstract sealed class RowStream implements AutoCloseable permits LoadStream, AttemptStream {
  private final FlightCall call;
  private final String label;
  private final List<Column> columns;
  private final BatchWriter writer;
  private long rowCount;
  private volatile boolean open = true;

  RowStream(FlightCall call, List<String> path, String label, List<Column> columns) {
    this.call = call;
    this.label = label;
    this.columns = List.copyOf(columns);
    writer = new BatchWriter(columns);
    call.send(FlightData.encodeFirst(Protobuf.pathDescriptor(path), ArrowTypes.schema(columns)));
  }

  public String label() {
    return label;
  }

  /**
   * Adds a row, with a value for each of the load's columns that is NULL or is held as the column's
   * type is. A row that is refused here is left out whole. Blocks while the server is behind.
   */
  public void appendRow(List<Literal> row) {
    checkOpen();
    if (row.size() != columns.size()) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "Row %d has %d values, but the load has %d columns"
              .formatted(rowCount + 1, row.size(), columns.size()));
    }
    for (int i = 0; i < row.size(); i++) {
      check(row.get(i), columns.get(i));
    }
    writer.append(row);
    rowCount++;
    if (writer.isFull()) {
      flush();
    }
  }

  /**
   * Adds rows in bulk: {@code rows} appends the same number of values to each of the writer's
   * columns. Only the server checks them.
   */
  public void appendColumns(Consumer<BatchWriter> rows) {
    checkOpen();
    int before = writer.rowCount();
    rows.accept(writer);
    rowCount += writer.rowCount() - before;
    if (writer.isFull()) {
      flush();
    }
  }

  /** Sends the rows that are still buffered. They stay invisible. */
  public void flush() {
    checkOpen();
    if (!writer.isEmpty()) {
      send(FlightData.encode(writer.drain()));
    }
  }

  /** Sends a record batch of the stream's columns, as {@link FlightData}. */
  final void send(byte[] batch) {
    try {
      call.awaitRoom();
      call.send(batch);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public void close() {
    open = false;
    call.cancel();
  }

  /** Tells the server that it has been sent every row, and returns its answer. */
  final <T> T end(Class<T> answer) {
    open = false;
    call.send(FlightData.encodeCommit());
    call.finish();
    return FlightData.readJson(Protobuf.firstField(call.receiveRequired()), answer);
  }

  private void checkOpen() {
    if (!open) {
      throw new SteleException(ErrorCode.INVALID_ARGUMENT, "The load '" + label + "' has ended");
    }
  }

  private void check(Literal value, Column column) {
    if (value.isNull()) {
      return;
    }
    try {
      if (!value.type().sharesRepresentationWith(column.type())) {
        throw new SteleException(
            ErrorCode.TYPE_MISMATCH,
            "Expected " + column.type() + ", but found the " + value.type() + " " + value);
      }
      Literals.check(new Literal(column.type(), value.value()));
    } catch (SteleException e) {
      throw new SteleException(
          e.code(),
          "At row %d, column '%s': %s".formatted(rowCount + 1, column.name(), e.getMessage()));
    }
  }
}
