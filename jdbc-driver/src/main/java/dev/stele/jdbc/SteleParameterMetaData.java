package dev.stele.jdbc;

import dev.stele.api.type.DataType;
import dev.stele.client.JdbcType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;

/** The type that each parameter's place suggests. A value of another type may still be bound. */
public final class SteleParameterMetaData extends TypedItems implements ParameterMetaData {
  private final List<DataType> types;

  SteleParameterMetaData(List<DataType> types) {
    this.types = types;
  }

  @Override
  public int getParameterCount() {
    return types.size();
  }

  @Override
  public int getParameterType(int parameter) throws SQLException {
    return JdbcType.of(type(parameter)).code();
  }

  @Override
  public String getParameterTypeName(int parameter) throws SQLException {
    return type(parameter).kind().name();
  }

  @Override
  public String getParameterClassName(int parameter) throws SQLException {
    return JdbcType.of(type(parameter)).javaClass().getName();
  }

  @Override
  public int getParameterMode(int parameter) throws SQLException {
    return forAny(parameter, parameterModeIn);
  }

  @Override
  public int isNullable(int parameter) throws SQLException {
    return forAny(parameter, parameterNullableUnknown);
  }

  @Override
  DataType type(int position) throws SQLException {
    return types.get(SqlErrors.index(position, types.size(), "parameter"));
  }
}
