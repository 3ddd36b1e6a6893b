package dev.stele.jdbc;

import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test a connection to an empty database, named {@code scratch}. */
@Timeout(120)
abstract class DatabaseTest {
  Connection connection;
  Statement statement;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection(SERVER.jdbcUrl());
    statement = connection.createStatement();
    statement.execute("DROP DATABASE IF EXISTS scratch");
    statement.execute("CREATE DATABASE scratch");
    connection.setSchema("scratch");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  List<String> lines(String sql) throws SQLException {
    return lines(statement.executeQuery(sql));
  }

  /** Each row as the values of these columns, or of all, joined by bars. */
  static List<String> lines(ResultSet rows, String... columns) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (rows) {
      int count = columns.length > 0 ? columns.length : rows.getMetaData().getColumnCount();
      while (rows.next()) {
        List<String> values = new ArrayList<>();
        for (int i = 0; i < count; i++) {
          values.add(columns.length > 0 ? rows.getString(columns[i]) : rows.getString(i + 1));
        }
        lines.add(String.join("|", values));
      }
    }
    return lines;
  }

  ResultSet firstRow(String sql) throws SQLException {
    ResultSet rows = statement.executeQuery(sql);
    assertThat(rows.next()).isTrue();
    return rows;
  }

  static SQLException assertFails(String sqlState, ThrowingCallable action) {
    SQLException failure = catchThrowableOfType(SQLException.class, action);
    assertThat((Throwable) failure).as("a failure with SQLSTATE %s", sqlState).isNotNull();
    assertThat(failure.getSQLState()).as(failure.getMessage()).isEqualTo(sqlState);
    return failure;
  }
}
