package dev.stele.jdbc;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A user's program, which knows only JDBC. */
final class PlainProgram {
  private PlainProgram() {}

  public static void main(String[] arguments) throws SQLException {
    int version = Runtime.version().feature();
    try (Connection connection = DriverManager.getConnection(arguments[0], "root", "");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE java" + version);
      connection.setSchema("java" + version);
      statement.execute("CREATE TABLE t (n INT)");
      PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
      for (int n = 0; n < 400; n++) {
        insert.setInt(1, n);
        insert.addBatch();
      }
      insert.executeBatch();
      statement.setQueryTimeout(120);
      int rows = count(statement.executeQuery("SELECT * FROM t a, t b"));
      int columns = count(connection.getMetaData().getColumns(null, "java" + version, "t", null));
      try {
        statement.execute("SELECT * FROM missing");
      } catch (SQLException e) {
        System.out.printf(
            "Java %d: %d rows, %d columns, %s\n", version, rows, columns, e.getSQLState());
      }
    }
  }

  private static int count(ResultSet rows) throws SQLException {
    int count = 0;
    while (rows.next()) {
      count++;
    }
    return count;
  }
}
