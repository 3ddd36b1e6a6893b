package dev.stele.jdbc;

import dev.stele.api.error.ErrorCode;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.ColumnData;
import dev.stele.jdbc.defaults.ForwardOnlyRows;
import dev.stele.jdbc.defaults.LabelledGetters;
import dev.stele.jdbc.defaults.ReadOnlyLabels;
import dev.stele.jdbc.defaults.ReadOnlyRows;
import dev.stele.jdbc.defaults.SelfWrapper;
import dev.stele.jdbc.defaults.StatementDefaults;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows that stream from the server as they are read. {@link Cells} converts their values. */
public final class SteleResultSet
    implements ForwardOnlyRows, LabelledGetters, ReadOnlyRows, ReadOnlyLabels, SelfWrapper {
  private static final int FEW_ROWS = 1000;

  private final @Nullable SteleStatement statement;
  private final List<Column> columns;
  private final Cursor cursor;
  private final Map<String, Integer> positions = new HashMap<>();
  private @Nullable KnownDays knownDays;
  private int fetchSize;
  private boolean wasNull;
  private boolean closed;

  /** Rows of metadata have no statement. */
  SteleResultSet(
      @Nullable SteleStatement statement, List<Column> columns, Cursor cursor, int fetchSize) {
    this.statement = statement;
    this.columns = columns;
    this.cursor = cursor;
    this.fetchSize = fetchSize;
  }

  @Override
  public boolean next() throws SQLException {
    checkOpen();
    return cursor.advance();
  }

  @Override
  public boolean wasNull() throws SQLException {
    checkOpen();
    return wasNull;
  }

  @Override
  public @Nullable String getString(int column) throws SQLException {
    ColumnData data = cell(column);
    return data == null ? null : Cells.string(data, cursor.row());
  }

  @Override
  public boolean getBoolean(int column) throws SQLException {
    ColumnData data = cell(column);
    return data != null && Cells.truth(data, cursor.row());
  }

  @Override
  public byte getByte(int column) throws SQLException {
    return (byte) integer(column, Byte.SIZE);
  }

  @Override
  public short getShort(int column) throws SQLException {
    return (short) integer(column, Short.SIZE);
  }

  @Override
  public int getInt(int column) throws SQLException {
    return (int) integer(column, Integer.SIZE);
  }

  @Override
  public long getLong(int column) throws SQLException {
    return integer(column, Long.SIZE);
  }

  @Override
  public float getFloat(int column) throws SQLException {
    ColumnData data = cell(column);
    return data == null ? 0 : Cells.single(data, cursor.row());
  }

  @Override
  public double getDouble(int column) throws SQLException {
    ColumnData data = cell(column);
    return data == null ? 0 : Cells.floating(data, cursor.row());
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    ColumnData data = cell(column);
    return data == null ? null : Cells.decimal(data, cursor.row());
  }

  @Override
  public byte @Nullable [] getBytes(int column) throws SQLException {
    return getObject(column, byte[].class);
  }

  @Override
  public @Nullable InputStream getBinaryStream(int column) throws SQLException {
    byte[] bytes = getBytes(column);
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  @Override
  public @Nullable Reader getCharacterStream(int column) throws SQLException {
    String text = getString(column);
    return text == null ? null : new StringReader(text);
  }

  @Override
  public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    ColumnData data = cell(column);
    if (data == null) {
      return null;
    }
    if (knownDays == null && cursor.rowNumber() > FEW_ROWS) {
      knownDays = new KnownDays();
    }
    return knownDays == null || calendar != null
        ? Cells.sqlDate(data, cursor.row(), calendar)
        : knownDays.date(data, cursor.row());
  }

  @Override
  public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
    ColumnData data = cell(column);
    return data == null ? null : Cells.sqlTime(data, cursor.row(), calendar);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    ColumnData data = cell(column);
    return data == null ? null : Cells.sqlTimestamp(data, cursor.row(), calendar);
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    ColumnData data = cell(column);
    return data == null ? null : Cells.object(data, cursor.row());
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    ColumnData data = cell(column);
    return data == null ? null : Cells.as(type, data, cursor.row());
  }

  @Override
  public int findColumn(String label) throws SQLException {
    checkOpen();
    Integer known = positions.get(label);
    if (known != null) {
      return known;
    }
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equalsIgnoreCase(label)) {
        positions.put(label, i + 1);
        return i + 1;
      }
    }
    throw SqlErrors.of(
        ErrorCode.COLUMN_NOT_FOUND,
        "The result has no column '%s'; it has %s"
            .formatted(label, columns.stream().map(Column::name).toList()));
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    checkOpen();
    return new SteleResultSetMetaData(columns);
  }

  @Override
  public int getRow() throws SQLException {
    checkOpen();
    return cursor.isOnRow() ? StatementDefaults.saturate(cursor.rowNumber()) : 0;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    checkOpen();
    return cursor.rowNumber() == 0 && cursor.hasNext();
  }

  @Override
  public boolean isFirst() throws SQLException {
    return getRow() == 1;
  }

  @Override
  public boolean isLast() throws SQLException {
    return getRow() > 0 && !cursor.hasNext();
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    return getRow() == 0 && cursor.rowNumber() > 0;
  }

  @Override
  public int getFetchSize() throws SQLException {
    checkOpen();
    return fetchSize;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    SqlErrors.requireNotNegative(rows, "fetch size");
    fetchSize = rows;
  }

  /** Warnings belong to statements, so a result has none. */
  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return null;
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    checkOpen();
    return statement;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      cursor.stop();
      if (statement != null) {
        statement.resultClosed(this);
      }
    }
  }

  @Override
  public boolean isClosed() {
    return closed || (statement != null && statement.isClosed());
  }

  private long integer(int column, int bits) throws SQLException {
    ColumnData data = cell(column);
    return data == null ? 0 : Cells.integer(data, cursor.row(), bits);
  }

  /** The column's data if its value in the current row is not NULL. */
  private @Nullable ColumnData cell(int column) throws SQLException {
    checkOpen();
    ColumnData data = cursor.column(SqlErrors.index(column, columns.size(), "column"));
    wasNull = data.isNull(cursor.row());
    return wasNull ? null : data;
  }

  private void checkOpen() throws SQLException {
    if (isClosed()) {
      throw SqlErrors.wrongState("The result set is closed");
    }
  }
}
