package dev.stele.streaming;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.awaitility.core.ThrowingRunnable;

/** A new database of a server or a cluster, over JDBC. */
final class Database implements AutoCloseable {
  private final Connection connection;

  Database(String url, String name) throws SQLException {
    connection = DriverManager.getConnection(url, "root", "");
    execute("CREATE DATABASE " + name, "USE " + name);
  }

  void execute(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Each row as its values joined by bars. */
  List<String> rows(String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }

  /** A column of SHOW ROUTINE LOAD. */
  String shown(String job, String column) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SHOW ROUTINE LOAD FOR " + job)) {
      assertThat(result.next()).isTrue();
      return result.getString(column);
    }
  }

  void awaitRows(String sql, String... rows) {
    eventually(() -> assertThat(rows(sql)).containsExactly(rows));
  }

  void awaitShown(String job, String column, String part) {
    eventually(() -> assertThat(shown(job, column)).contains(part));
  }

  static void eventually(ThrowingRunnable assertion) {
    await().atMost(Duration.ofMinutes(2)).pollInSameThread().untilAsserted(assertion);
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
