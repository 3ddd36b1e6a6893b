package dev.stele.benchmarks;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's result.
 *
 * @param millis from submitting the statement to reading its last row
 */
record Answer(List<String> columns, List<List<@Nullable Object>> rows, double millis) {
  /** Reads and closes a result, whose statement was submitted at this {@code nanoTime}. */
  static Answer read(ResultSet result, long start) throws SQLException {
    try (result) {
      List<String> columns = new ArrayList<>();
      for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
        columns.add(result.getMetaData().getColumnLabel(i));
      }
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (result.next()) {
        List<@Nullable Object> row = new ArrayList<>(columns.size());
        for (int i = 1; i <= columns.size(); i++) {
          row.add(result.getObject(i));
        }
        rows.add(row);
      }
      return new Answer(columns, rows, Timings.millisSince(start));
    }
  }

  /** The text of a column's value in each row. */
  List<String> column(String name) {
    int index = columns.indexOf(name);
    return rows.stream().map(row -> String.valueOf(row.get(index))).toList();
  }
}
