package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.client.arrow.ArrowTypes;
import dev.stele.client.arrow.BatchWriter;
import dev.stele.client.arrow.Column;
import dev.stele.client.wire.FlightData;
import dev.stele.client.wire.Protobuf;
import dev.stele.client.wire.Reply;
import java.util.List;
import java.util.function.Consumer;

/**
 * An atomic load, written by one thread. Nothing is visible before {@link #commit}, and closing
 * without it loads nothing. The server's refusal, such as LABEL_EXISTS, is thrown by a later append
 * or by the commit.
 */
public final class LoadStream implements AutoCloseable {
  private final FlightCall call;
  private final String label;
  private final List<Column> columns;
  private final BatchWriter writer;
  private long rowCount;
  private boolean open = true;

  LoadStream(FlightCall call, TableName table, String label, List<Column> columns) {
    this.call = call;
    this.label = label;
    this.columns = List.copyOf(columns);
    writer = new BatchWriter(columns);
    List<String> path = List.of(table.database(), table.table(), label);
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
    if (writer.isEmpty()) {
      return;
    }
    try {
      call.awaitRoom();
      call.send(FlightData.encode(writer.drain()));
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /**
   * Makes every row durable and visible. After OUTCOME_UNKNOWN, the label's state tells whether it
   * did; after any other failure it did not.
   */
  public UpdateCount commit() {
    flush();
    open = false;
    try {
      call.send(FlightData.encodeCommit());
      call.finish();
      return UpdateCount.of(
          FlightData.readJson(Protobuf.firstField(call.receiveRequired()), Reply.Count.class));
    } catch (SteleException e) {
      throw call.failureOfWrite(e, "Ask for the state of label '" + label + "'.");
    }
  }

  @Override
  public void close() {
    open = false;
    call.cancel();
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
