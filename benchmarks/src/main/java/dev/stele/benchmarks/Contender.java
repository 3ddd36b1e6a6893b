package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.benchmarks.tpch.TpchData;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** A database under test. */
sealed interface Contender extends AutoCloseable permits Stele, DuckDb {
  Connection connection();

  /** Creates an empty table, in place of any of the same name. */
  void create(TableDefinition table) throws SQLException;

  /** Loads a table's file, and returns once the rows are durable. */
  void load(TableDefinition table, TpchData data) throws SQLException, IOException;

  default void execute(String sql) throws SQLException {
    try (Statement statement = connection().createStatement()) {
      statement.execute(sql);
    }
  }

  /** Runs a query, and reads every value. */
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
