package dev.stele.jdbc;

import dev.stele.client.arrow.ColumnData;
import dev.stele.client.arrow.RowBatch;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A position that moves forward through batches of rows. */
final class Cursor {
  private final Source source;
  private final Runnable stop;
  private final long maxRows;
  private @Nullable RowBatch batch;
  private @Nullable RowBatch following;
  private int row;
  private long rowNumber;

  /** Gives batches that are not empty, and then null however often it is asked. */
  interface Source {
    @Nullable RowBatch next() throws SQLException;
  }

  /** {@code stop} ends the work behind the source. A {@code maxRows} of 0 is no limit. */
  Cursor(Source source, Runnable stop, long maxRows) {
    this.source = source;
    this.stop = stop;
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
  }

  static Cursor over(RowBatch rows) {
    Queue<RowBatch> batches = new ArrayDeque<>(rows.rowCount() == 0 ? List.of() : List.of(rows));
    return new Cursor(batches::poll, batches::clear, 0);
  }

  boolean advance() throws SQLException {
    if (!hasNext()) {
      batch = null;
      return false;
    }
    if (batch == null || ++row == batch.rowCount()) {
      batch = following;
      following = null;
      row = 0;
    }
    if (++rowNumber == maxRows) {
      stop();
    }
    return true;
  }

  /** May wait for the next batch. */
  boolean hasNext() throws SQLException {
    if (rowNumber == maxRows) {
      return false;
    }
    if (batch != null && row + 1 < batch.rowCount()) {
      return true;
    }
    if (following == null) {
      following = source.next();
    }
    return following != null;
  }

  boolean isOnRow() {
    return batch != null;
  }

  /** How many rows the cursor has been on. */
  long rowNumber() {
    return rowNumber;
  }

  /** The current row's position in the data that {@link #column} gives. */
  int row() {
    return row;
  }

  ColumnData column(int index) throws SQLException {
    if (batch == null) {
      throw new SQLException("The result is not on a row. Call next(), and check it.", "24000");
    }
    return batch.column(index);
  }

  void stop() {
    stop.run();
  }
}
