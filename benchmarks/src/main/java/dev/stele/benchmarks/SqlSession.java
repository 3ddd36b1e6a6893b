package dev.stele.benchmarks;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** One side of a comparison, as a JDBC connection. */
interface SqlSession extends AnswerCheck.Peer, AutoCloseable {
  /** A connection that it closes, and nothing else. */
  record Plain(Connection connection) implements SqlSession {
    @Override
    public void close() throws SQLException {
      connection.close();
    }
  }

  Connection connection();

  default void execute(String sql) throws SQLException {
    try (Statement statement = connection().createStatement()) {
      statement.execute(sql);
    }
  }

  /** Runs a query, and reads every value. */
  @Override
  default Answer query(String sql) throws SQLException {
    try (Statement statement = connection().createStatement()) {
      long start = System.nanoTime();
      return Answer.read(statement.executeQuery(sql), start);
    } catch (SQLException e) {
      throw new SQLException(e.getMessage() + "\nThe query was:\n" + sql, e.getSQLState(), e);
    }
  }

  @Override
  void close() throws SQLException;
}
