package dev.stele.jdbc.defaults;

import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.Ref;
import java.sql.ResultSet;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;

/** Refuses to change rows, and columns given by position. */
public interface ReadOnlyRows extends ResultSet {
  @Override
  default void updateNull(int column) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateBoolean(int column, boolean value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateByte(int column, byte value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateShort(int column, short value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateInt(int column, int value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateLong(int column, long value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateFloat(int column, float value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateDouble(int column, double value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateBigDecimal(int column, BigDecimal value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateString(int column, String value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateBytes(int column, byte[] value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateDate(int column, Date value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateTime(int column, Time value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateTimestamp(int column, Timestamp value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateAsciiStream(int column, InputStream value, int length) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateBinaryStream(int column, InputStream value, int length) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateCharacterStream(int column, Reader value, int length) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateObject(int column, Object value, int scaleOrLength) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateObject(int column, Object value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateRow() throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateRef(int column, Ref value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateBlob(int column, Blob value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateClob(int column, Clob value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateArray(int column, Array value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateRowId(int column, RowId value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateNString(int column, String nString) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateNClob(int column, NClob nClob) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateSQLXML(int column, SQLXML xmlObject) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateNCharacterStream(int column, Reader value, long length) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateAsciiStream(int column, InputStream value, long length) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateBinaryStream(int column, InputStream value, long length) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateCharacterStream(int column, Reader value, long length) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateBlob(int column, InputStream inputStream, long length) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateClob(int column, Reader reader, long length) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateNClob(int column, Reader reader, long length) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateNCharacterStream(int column, Reader value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateAsciiStream(int column, InputStream value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateBinaryStream(int column, InputStream value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateCharacterStream(int column, Reader value) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateBlob(int column, InputStream inputStream) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateClob(int column, Reader reader) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void updateNClob(int column, Reader reader) throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default boolean rowUpdated() throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default boolean rowInserted() throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default boolean rowDeleted() throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void insertRow() throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void deleteRow() throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void refreshRow() throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void cancelRowUpdates() throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void moveToInsertRow() throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default void moveToCurrentRow() throws SQLException {
    throw Unsupported.updates();
  }

  @Override
  default int getConcurrency() {
    return CONCUR_READ_ONLY;
  }
}
