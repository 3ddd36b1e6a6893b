package dev.stele.jdbc;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.RowBatch;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Builds a result set of metadata. */
final class Listing {
  private final List<Column> columns;
  private final List<List<Literal>> rows = new ArrayList<>();

  /**
   * Takes the column names, separated by white space. A # before a name marks an integer, and a ? a
   * boolean.
   */
  Listing(String layout) {
    columns = Arrays.stream(layout.strip().split("\\s+", -1)).map(Listing::column).toList();
  }

  /** Adds a row, in which the columns that the map lacks are NULL. */
  Listing add(Map<String, ?> values) {
    rows.add(
        columns.stream()
            .map(
                column ->
                    values.get(column.name()) instanceof Boolean truth
                        ? Literal.of(truth)
                        : new Literal(column.type(), values.get(column.name())))
            .toList());
    return this;
  }

  ResultSet build() {
    return new SteleResultSet(null, columns, Cursor.over(RowBatch.of(columns, rows)), 0);
  }

  private static Column column(String name) {
    return switch (name.charAt(0)) {
      case '#' -> new Column(name.substring(1), DataType.INT, true);
      case '?' -> new Column(name.substring(1), DataType.BOOLEAN, true);
      default -> new Column(name, DataType.STRING, true);
    };
  }
}
