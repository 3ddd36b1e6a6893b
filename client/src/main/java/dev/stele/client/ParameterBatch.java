package dev.stele.client;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.client.wire.Reply;
import dev.stele.client.wire.Request;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of parameters of one statement. Many rows of an INSERT that only fills columns are kept,
 * and sent, as a columnar load. Not thread-safe.
 */
public final class ParameterBatch {
  /** Fewer are not worth the round trip that asks what the statement does. */
  private static final int LEAST_COLUMNAR_ROWS = 128;

  private final Servers servers;
  private final String sql;
  private final List<List<Literal>> rows = new ArrayList<>();
  private @Nullable ColumnarRows columnar;
  private int size;

  ParameterBatch(Servers servers, String sql) {
    this.servers = servers;
    this.sql = sql;
  }

  /** Copies a row that has no gap. */
  public void add(ParameterRow row) {
    keep(row);
    if (++size == LEAST_COLUMNAR_ROWS && StatementKind.of(sql) == StatementKind.INSERT) {
      columnar = askForColumns();
      List<List<Literal>> first = List.copyOf(rows);
      rows.clear();
      first.stream().map(ParameterRow::of).forEach(this::keep);
    }
  }

  public int size() {
    return size;
  }

  public List<List<Literal>> rows() {
    leaveColumns();
    return rows;
  }

  String sql() {
    return sql;
  }

  /** All the rows, if they can be loaded as they are. */
  @Nullable ColumnarRows columnar() {
    return columnar;
  }

  private void keep(ParameterRow row) {
    if (columnar == null || !columnar.offer(row)) {
      leaveColumns();
      rows.add(row.literals());
    }
  }

  private void leaveColumns() {
    if (columnar != null) {
      columnar.forEachRow(rows::add);
      columnar = null;
    }
  }

  private @Nullable ColumnarRows askForColumns() {
    try {
      return servers.ask(new Request.DescribeLoad(sql)) instanceof Reply.LoadShape shape
          ? new ColumnarRows(shape.table(), shape.columns())
          : null;
    } catch (SteleException e) {
      // Running the batch will say what is wrong.
      return null;
    }
  }
}
