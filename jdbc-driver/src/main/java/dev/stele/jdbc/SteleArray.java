package dev.stele.jdbc;

import dev.stele.api.expression.Literal;
import dev.stele.api.expression.NestedLiterals;
import dev.stele.api.type.DataType;
import dev.stele.client.JdbcType;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.ColumnData;
import dev.stele.client.arrow.RowBatch;
import dev.stele.jdbc.defaults.Unsupported;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An ARRAY value. It needs no connection, and stays valid after its result set has moved on. */
record SteleArray(Literal value) implements Array {
  @Override
  public String getBaseTypeName() {
    return JdbcType.name(elementType());
  }

  @Override
  public int getBaseType() {
    return JdbcType.of(elementType()).code();
  }

  @Override
  public Object getArray() throws SQLException {
    return getArray(1, Integer.MAX_VALUE);
  }

  @Override
  public Object getArray(Map<String, Class<?>> map) throws SQLException {
    return getArray(1, Integer.MAX_VALUE, map);
  }

  /** An array of the elements' usual class, unless one is a time that only java.time can hold. */
  @Override
  public Object getArray(long index, int count) throws SQLException {
    RowBatch rows = rows(index, count);
    ColumnData elements = rows.column(1);
    List<@Nullable Object> objects = new ArrayList<>();
    Class<?> usual = JdbcType.of(elementType()).javaClass();
    for (int row = 0; row < rows.rowCount(); row++) {
      Object element = Cells.objectOrNull(elements, row);
      objects.add(element);
      usual = element == null || usual.isInstance(element) ? usual : Object.class;
    }
    return objects.toArray((Object[]) java.lang.reflect.Array.newInstance(usual, 0));
  }

  @Override
  public Object getArray(long index, int count, Map<String, Class<?>> map) throws SQLException {
    requireNoMapping(map);
    return getArray(index, count);
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    return getResultSet(1, Integer.MAX_VALUE);
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException {
    return getResultSet(1, Integer.MAX_VALUE, map);
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    return new SteleResultSet(null, columns(), Cursor.over(rows(index, count)), 0);
  }

  @Override
  public ResultSet getResultSet(long index, int count, Map<String, Class<?>> map)
      throws SQLException {
    requireNoMapping(map);
    return getResultSet(index, count);
  }

  @Override
  public void free() {}

  @Override
  public String toString() {
    return value.text();
  }

  static void requireNoMapping(Map<String, Class<?>> map) throws SQLException {
    if (!map.isEmpty()) {
      throw Unsupported.feature("a type map");
    }
  }

  private DataType elementType() {
    return value.type().member(0);
  }

  private List<Column> columns() {
    return List.of(
        new Column("INDEX", DataType.INT, false), new Column("VALUE", elementType(), true));
  }

  private RowBatch rows(long index, int count) throws SQLException {
    if (index < 1 || count < 0) {
      throw new SQLException("An array's index counts from 1, and a count from 0", "2202E");
    }
    List<Literal> elements = NestedLiterals.items(value);
    List<List<Literal>> rows = new ArrayList<>();
    for (long at = index; at <= elements.size() && rows.size() < count; at++) {
      rows.add(List.of(new Literal(DataType.INT, at), elements.get((int) at - 1)));
    }
    return RowBatch.of(columns(), rows);
  }
}
