package dev.stele.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stele.benchmarks.tpch.DataSet;
import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.testing.ServerProcess;
import dev.stele.testing.StreamLoadConnection;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Server processes, of which the first is queried through JDBC and loaded by Stream Load. */
record Stele(Nodes nodes, Connection connection) implements Contender {
  static final String DATABASE = "tpch";

  /** Takes over the server, and stops it when closed. */
  static Stele connect(ServerProcess server) throws SQLException {
    return connect(Nodes.of(server));
  }

  /** Takes over the servers, and stops them when closed. */
  static Stele connect(Nodes nodes) throws SQLException {
    try {
      String url = nodes.jdbcUrl(nodes.servers().getFirst());
      Stele stele = new Stele(nodes, DriverManager.getConnection(url, "root", ""));
      stele.execute("CREATE DATABASE IF NOT EXISTS " + DATABASE);
      stele.execute("USE " + DATABASE);
      // Planning counts, also where a suite repeats one text.
      stele.execute("SET GLOBAL enable_plan_cache = false");
      return stele;
    } catch (SQLException e) {
      nodes.close();
      throw e;
    }
  }

  ServerProcess server() {
    return nodes.servers().getFirst();
  }

  @Override
  public void create(TableDefinition table) throws SQLException {
    execute("DROP TABLE IF EXISTS " + table.name() + " FORCE");
    execute(table.createStatement());
  }

  @Override
  public void load(TableDefinition table, DataSet data) throws IOException {
    Map<String, String> options =
        Map.of("column_separator", DataSet.SEPARATOR, "columns", data.fields(table.name()));
    send(table.name(), options, data.file(table.name()));
  }

  @Override
  public void load(TableDefinition table, String format, Path file) throws IOException {
    String byLine = Boolean.toString(format.equalsIgnoreCase("json"));
    send(table.name(), Map.of("format", format, "read_json_by_line", byLine), file);
  }

  /** Loads tab-separated text, and fails unless it has committed. */
  void load(String table, String rows) {
    load(table, Map.of(), rows);
  }

  void load(String table, Map<String, String> options, String rows) {
    check(server().http().streamLoad(DATABASE, table, options, rows), table);
  }

  /** Fails unless the query gives one row of these numbers. */
  void expect(String sql, long... numbers) throws SQLException {
    String rows = query(sql).rows().toString();
    if (!rows.equals("[" + Arrays.toString(numbers) + "]")) {
      throw new IllegalStateException(
          "Expected " + Arrays.toString(numbers) + " but got " + rows + " from " + sql);
    }
  }

  /** Another connection to the same database, which the caller closes. */
  Connection connectAgain() throws SQLException {
    return connectTo(server());
  }

  /** The same, beginning on this node. */
  Connection connectTo(ServerProcess first) throws SQLException {
    return DriverManager.getConnection(nodes.jdbcUrl(first) + "/" + DATABASE, "root", "");
  }

  /** The same by the MySQL protocol, with statements prepared on the server. */
  Connection connectAsToMySql() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:mysql://%s:%d/%s?useServerPrepStmts=true"
            .formatted(ServerProcess.HOST, server().mySqlPort(), DATABASE),
        "root",
        "");
  }

  /** Starts a Stream Load that may take a day. */
  StreamLoadConnection beginLoad(String table, Map<String, String> options) throws IOException {
    Map<String, String> all = new HashMap<>(options);
    all.put("timeout", "86400");
    return new StreamLoadConnection(server().http(), DATABASE, table, all);
  }

  /** Ends a load, and fails unless it has committed. */
  static void finish(StreamLoadConnection load, String table) throws IOException {
    check(load.finish(), table);
  }

  @Override
  public void close() throws SQLException {
    try (nodes) {
      connection.close();
    }
  }

  private void send(String table, Map<String, String> options, Path file) throws IOException {
    try (StreamLoadConnection load = beginLoad(table, options)) {
      load.send(file);
      finish(load, table);
    }
  }

  private static void check(JsonNode reply, String table) {
    if (!reply.path("Status").asText().equals("Success")) {
      throw new IllegalStateException("The load of " + table + " failed: " + reply);
    }
  }
}
