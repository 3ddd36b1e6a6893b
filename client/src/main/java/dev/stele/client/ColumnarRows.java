package dev.stele.client;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.client.arrow.ArrowMessage;
import dev.stele.client.arrow.BatchWriter;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.RowBatch;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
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
  private final Literal[] fitted;
  private final List<ArrowMessage> batches = new ArrayList<>();
  private int size;

  ColumnarRows(TableName table, List<Column> columns) {
    this.table = table;
    this.columns = columns;
    writer = new BatchWriter(columns);
    fitted = new Literal[columns.size()];
  }

  TableName table() {
    return table;
  }

  List<Column> columns() {
    return columns;
  }

  /** Adds the row, or else returns false and adds none of it. */
  boolean offer(List<Literal> row) {
    if (row.size() != fitted.length) {
      return false;
    }
    for (int i = 0; i < fitted.length; i++) {
      Literal value = exactly(row.get(i), columns.get(i).type());
      if (value == null) {
        return false;
      }
      fitted[i] = value;
    }
    writer.append(Arrays.asList(fitted));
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
    for (ArrowMessage message : batches) {
      RowBatch batch = RowBatch.of(columns, message);
      for (int row = 0; row < batch.rowCount(); row++) {
        action.accept(batch.row(row));
      }
    }
  }

  private void seal() {
    if (!writer.isEmpty()) {
      batches.add(writer.drain().copy());
    }
  }

  /** The same value, held as the type holds its values; null if it is not one of them. */
  private static @Nullable Literal exactly(Literal value, DataType type) {
    TypeKind from = value.type().kind();
    TypeKind to = type.kind();
    if (value.isNull() || (from.isText() && to.isText())) {
      return value;
    }
    int moreDigits = type.scale() - value.type().scale();
    boolean exact =
        to == TypeKind.DECIMAL
            ? (from == to || from.isInteger()) && moreDigits >= 0
            : from == to || (from.isInteger() && to.isInteger());
    if (!exact) {
      return null;
    }
    Literal converted =
        new Literal(
            type,
            moreDigits == 0
                ? value.value()
                : value.asBigInteger().multiply(BigInteger.TEN.pow(moreDigits)));
    return Literals.fits(converted) ? converted : null;
  }
}
