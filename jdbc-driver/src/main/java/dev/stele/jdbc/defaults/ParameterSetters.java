package dev.stele.jdbc.defaults;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Sets a parameter of each type as an object, and refuses the types that Stele lacks. */
public interface ParameterSetters extends PreparedStatement {
  @Override
  default int executeUpdate() throws SQLException {
    return StatementDefaults.saturate(executeLargeUpdate());
  }

  @Override
  default void setNull(int index, int sqlType) throws SQLException {
    setObject(index, null);
  }

  @Override
  default void setBoolean(int index, boolean value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setByte(int index, byte value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setShort(int index, short value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setFloat(int index, float value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setDouble(int index, double value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setBytes(int index, byte[] value) throws SQLException {
    throw Unsupported.feature("setBytes");
  }

  @Override
  default void setDate(int index, @Nullable Date value) throws SQLException {
    setDate(index, value, null);
  }

  @Override
  default void setTime(int index, Time value) throws SQLException {
    throw Unsupported.feature("setTime");
  }

  @Override
  default void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
    setTimestamp(index, value, null);
  }

  @Override
  default void setAsciiStream(int index, InputStream value, int length) throws SQLException {
    throw Unsupported.feature("setAsciiStream");
  }

  @Override
  @Deprecated
  default void setUnicodeStream(int index, InputStream value, int length) throws SQLException {
    throw Unsupported.feature("setUnicodeStream");
  }

  @Override
  default void setBinaryStream(int index, InputStream value, int length) throws SQLException {
    throw Unsupported.feature("setBinaryStream");
  }

  @Override
  default void setCharacterStream(int index, Reader reader, int length) throws SQLException {
    throw Unsupported.feature("setCharacterStream");
  }

  @Override
  default void setRef(int index, Ref value) throws SQLException {
    throw Unsupported.feature("setRef");
  }

  @Override
  default void setBlob(int index, Blob value) throws SQLException {
    throw Unsupported.feature("setBlob");
  }

  @Override
  default void setClob(int index, Clob value) throws SQLException {
    throw Unsupported.feature("setClob");
  }

  @Override
  default void setArray(int index, @Nullable Array value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setTime(int index, Time value, @Nullable Calendar calendar) throws SQLException {
    throw Unsupported.feature("setTime");
  }

  @Override
  default void setNull(int index, int sqlType, String typeName) throws SQLException {
    setObject(index, null);
  }

  @Override
  default void setURL(int index, URL value) throws SQLException {
    throw Unsupported.feature("setURL");
  }

  @Override
  default void setRowId(int index, RowId value) throws SQLException {
    throw Unsupported.feature("setRowId");
  }

  @Override
  default void setNString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  default void setNCharacterStream(int index, Reader value, long length) throws SQLException {
    throw Unsupported.feature("setNCharacterStream");
  }

  @Override
  default void setNClob(int index, NClob value) throws SQLException {
    throw Unsupported.feature("setNClob");
  }

  @Override
  default void setClob(int index, Reader reader, long length) throws SQLException {
    throw Unsupported.feature("setClob");
  }

  @Override
  default void setBlob(int index, InputStream inputStream, long length) throws SQLException {
    throw Unsupported.feature("setBlob");
  }

  @Override
  default void setNClob(int index, Reader reader, long length) throws SQLException {
    throw Unsupported.feature("setNClob");
  }

  @Override
  default void setSQLXML(int index, SQLXML xmlObject) throws SQLException {
    throw Unsupported.feature("setSQLXML");
  }

  @Override
  default void setAsciiStream(int index, InputStream value, long length) throws SQLException {
    throw Unsupported.feature("setAsciiStream");
  }

  @Override
  default void setBinaryStream(int index, InputStream value, long length) throws SQLException {
    throw Unsupported.feature("setBinaryStream");
  }

  @Override
  default void setCharacterStream(int index, Reader reader, long length) throws SQLException {
    throw Unsupported.feature("setCharacterStream");
  }

  @Override
  default void setAsciiStream(int index, InputStream value) throws SQLException {
    throw Unsupported.feature("setAsciiStream");
  }

  @Override
  default void setBinaryStream(int index, InputStream value) throws SQLException {
    throw Unsupported.feature("setBinaryStream");
  }

  @Override
  default void setCharacterStream(int index, Reader reader) throws SQLException {
    throw Unsupported.feature("setCharacterStream");
  }

  @Override
  default void setNCharacterStream(int index, Reader value) throws SQLException {
    throw Unsupported.feature("setNCharacterStream");
  }

  @Override
  default void setClob(int index, Reader reader) throws SQLException {
    throw Unsupported.feature("setClob");
  }

  @Override
  default void setBlob(int index, InputStream inputStream) throws SQLException {
    throw Unsupported.feature("setBlob");
  }

  @Override
  default void setNClob(int index, Reader reader) throws SQLException {
    throw Unsupported.feature("setNClob");
  }
}
