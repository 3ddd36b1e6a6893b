package dev.stele.client;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.client.arrow.ArrowMessage;
import dev.stele.client.arrow.BatchWriter;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.RowBatch;
import dev.stele.client.wire.FlightData;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Rows for a table, as record batches that can be sent more than once. It takes only values that
 * need no rounding or parsing, since the rules for that are the server's.
 */
final class ColumnarRows {
  private final TableName table;
  private final List<Column> columns;
  private final BatchWriter writer;
  private final DataType[] types;
  private final @Nullable Literal[] converted;

  /** As {@link FlightData}. */
  private final List<byte[]> batches = new ArrayList<>();

  private int size;

  ColumnarRows(TableName table, List<Column> columns) {
    this.table = table;
    this.columns = columns;
    writer = new BatchWriter(columns);
    types = columns.stream().map(Column::type).toArray(DataType[]::new);
    converted = new Literal[types.length];
  }

  TableName table() {
    return table;
  }

  List<Column> columns() {
    return columns;
  }

  /** Adds the row, or else returns false and adds none of it. */
  boolean offer(ParameterRow row) {
    if (row.size() != types.length) {
      return false;
    }
    for (int i = 0; i < types.length; i++) {
      if (isHeldAlike(row, i)) {
        converted[i] = null;
      } else if ((converted[i] = exactly(row.literal(i), types[i])) == null) {
        return false;
      }
    }
    for (int i = 0; i < types.length; i++) {
      Literal value = converted[i];
      String text = row.text(i);
      if (value != null) {
        writer.column(i).append(value);
      } else if (text != null) {
        writer.column(i).appendText(text);
      } else {
        writer.column(i).appendInteger(row.integer(i));
      }
    }
    size++;
    if (writer.isFull()) {
      seal();
    }
    return true;
  }

  void sendTo(RowStream stream, Cancellation cancellation) {
    seal();
    cancellation.onCancel(stream::close);
    try {
      batches.forEach(stream::send);
    } finally {
      cancellation.onCancel(null);
      cancellation.check();
    }
  }

  /** The count of each row's run, given that of their load. */
  List<UpdateCount> counts(@Nullable String label) {
    return Collections.nCopies(size, new UpdateCount(1, label, List.of()));
  }

  void forEachRow(Consumer<List<Literal>> action) {
    seal();
    for (byte[] message : batches) {
      FlightData data = FlightData.parse(message);
      RowBatch batch = RowBatch.of(columns, new ArrowMessage(data.header(), List.of(data.body())));
      for (int row = 0; row < batch.rowCount(); row++) {
        action.accept(batch.row(row));
      }
    }
  }

  private void seal() {
    if (!writer.isEmpty()) {
      batches.add(FlightData.encode(writer.drain()));
    }
  }

  private boolean isHeldAlike(ParameterRow row, int column) {
    DataType from = row.type(column);
    DataType to = types[column];
    return row.holdsInteger(column)
        ? from.scale() == to.scale() && widens(from, to) && Literals.fits(to, row.integer(column))
        : row.text(column) != null && to.kind().isText();
  }

  /** The same value, held as the type holds its values; null if it is not one of them. */
  private static @Nullable Literal exactly(Literal value, DataType type) {
    if (value.isNull() || (value.type().kind().isText() && type.kind().isText())) {
      return value;
    }
    if (!widens(value.type(), type)) {
      return null;
    }
    int moreDigits = type.scale() - value.type().scale();
    Literal converted =
        new Literal(
            type,
            moreDigits == 0
                ? value.value()
                : value.asBigInteger().multiply(BigInteger.TEN.pow(moreDigits)));
    return Literals.fits(converted) ? converted : null;
  }

  /** Whether a value of one type that is in the range of the other is exactly a value of it. */
  private static boolean widens(DataType from, DataType to) {
    return from.kind().isInteger()
        ? to.kind().isInteger() || to.kind() == TypeKind.DECIMAL
        : from.kind() == to.kind() && to.scale() >= from.scale();
  }
}
