package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.DataSet;
import dev.stele.benchmarks.tpch.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;

/** DuckDB in this process, on a database file, with its default settings unless told otherwise. */
record DuckDb(Connection connection) implements Contender {
  static DuckDb open(Path folder) throws SQLException, IOException {
    return open(folder, Map.of());
  }

  static DuckDb open(Path folder, Map<String, String> changedSettings)
      throws SQLException, IOException {
    Properties settings = new Properties();
    settings.putAll(changedSettings);
    settings.setProperty("autoinstall_known_extensions", "false");
    Path file = Files.createDirectories(folder).resolve("tpch.duckdb");
    return new DuckDb(DriverManager.getConnection("jdbc:duckdb:" + file, settings));
  }

  String version() throws SQLException {
    return "DuckDB " + connection.getMetaData().getDatabaseProductVersion();
  }

  @Override
  public void create(TableDefinition table) throws SQLException {
    execute("CREATE OR REPLACE TABLE " + table.name() + " " + table.columns());
  }

  @Override
  public void load(TableDefinition table, DataSet data) throws SQLException {
    copy(table.name(), table, data);
    execute("CHECKPOINT");
  }

  @Override
  public void load(TableDefinition table, String format, Path file) throws SQLException {
    execute("COPY %s FROM %s (FORMAT %s)".formatted(table.name(), quoted(file), format));
    execute("CHECKPOINT");
  }

  static String quoted(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }

  /** Loads a table in the order in which Stele keeps it. */
  void loadSorted(TableDefinition table, DataSet data) throws SQLException {
    if (data.isSorted()) {
      load(table, data);
      return;
    }
    execute("CREATE TEMPORARY TABLE unsorted " + table.columns());
    copy("unsorted", table, data);
    execute("INSERT INTO " + table.name() + " FROM unsorted ORDER BY " + table.sortKey());
    execute("DROP TABLE unsorted");
    execute("CHECKPOINT");
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private void copy(String target, TableDefinition table, DataSet data) throws SQLException {
    execute(
        "COPY %s (%s) FROM %s (DELIMITER '%s', HEADER false, NULL '%s', QUOTE '', AUTO_DETECT false)"
            .formatted(
                target,
                data.fields(table.name()),
                quoted(data.file(table.name())),
                DataSet.SEPARATOR,
                DataSet.NULL));
  }
}
