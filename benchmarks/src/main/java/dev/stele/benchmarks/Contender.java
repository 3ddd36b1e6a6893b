package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.DataSet;
import dev.stele.benchmarks.tpch.TableDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** A database under test. */
sealed interface Contender extends SqlSession permits Stele, DuckDb {
  /** Creates an empty table, in place of any of the same name. */
  void create(TableDefinition table) throws SQLException;

  /** Loads a table's file, and returns once the rows are durable. */
  void load(TableDefinition table, DataSet data) throws SQLException, IOException;

  /** The same for a file of JSON lines or of Parquet. */
  void load(TableDefinition table, String format, Path file) throws SQLException, IOException;
}
