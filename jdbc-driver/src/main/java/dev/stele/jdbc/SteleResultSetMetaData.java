package dev.stele.jdbc;

import dev.stele.api.type.DataType;
import dev.stele.client.JdbcType;
import dev.stele.client.arrow.Column;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;

/** The columns of a result. A result does not say which tables they come from. */
public final class SteleResultSetMetaData extends TypedItems implements ResultSetMetaData {
  private final List<Column> columns;

  SteleResultSetMetaData(List<Column> columns) {
    this.columns = columns;
  }

  @Override
  public int getColumnCount() {
    return columns.size();
  }

  @Override
  public String getColumnLabel(int column) throws SQLException {
    return column(column).name();
  }

  @Override
  public String getColumnName(int column) throws SQLException {
    return column(column).name();
  }

  @Override
  public int getColumnType(int column) throws SQLException {
    return JdbcType.of(type(column)).code();
  }

  @Override
  public String getColumnTypeName(int column) throws SQLException {
    return JdbcType.name(type(column));
  }

  @Override
  public String getColumnClassName(int column) throws SQLException {
    return JdbcType.of(type(column)).javaClass().getName();
  }

  @Override
  public int getColumnDisplaySize(int column) throws SQLException {
    DataType type = type(column);
    int precision = getPrecision(column);
    return switch (type.kind()) {
      case BOOLEAN -> "false".length();
      case TINYINT, SMALLINT, INT, BIGINT, LARGEINT -> "-".length() + precision;
      case FLOAT -> "-.E-38".length() + precision;
      case DOUBLE -> "-.E-308".length() + precision;
      case DECIMAL ->
          "-".length()
              + Math.max(precision - type.scale(), 1)
              + (type.scale() == 0 ? 0 : ".".length() + type.scale());
      default -> precision;
    };
  }

  @Override
  public int isNullable(int column) throws SQLException {
    return column(column).nullable() ? columnNullable : columnNoNulls;
  }

  @Override
  public boolean isCaseSensitive(int column) throws SQLException {
    return type(column).kind().isText();
  }

  @Override
  public boolean isSearchable(int column) throws SQLException {
    return forAny(column, true);
  }

  @Override
  public boolean isAutoIncrement(int column) throws SQLException {
    return forAny(column, false);
  }

  @Override
  public boolean isCurrency(int column) throws SQLException {
    return forAny(column, false);
  }

  @Override
  public boolean isReadOnly(int column) throws SQLException {
    return forAny(column, true);
  }

  @Override
  public boolean isWritable(int column) throws SQLException {
    return forAny(column, false);
  }

  @Override
  public boolean isDefinitelyWritable(int column) throws SQLException {
    return forAny(column, false);
  }

  @Override
  public String getCatalogName(int column) throws SQLException {
    return forAny(column, "");
  }

  @Override
  public String getSchemaName(int column) throws SQLException {
    return forAny(column, "");
  }

  @Override
  public String getTableName(int column) throws SQLException {
    return forAny(column, "");
  }

  @Override
  DataType type(int position) throws SQLException {
    return column(position).type();
  }

  private Column column(int position) throws SQLException {
    return columns.get(SqlErrors.index(position, columns.size(), "column"));
  }
}
