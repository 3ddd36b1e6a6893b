package dev.stele.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.benchmarks.tpch.TpchData;
import dev.stele.testing.ServerProcess;
import dev.stele.testing.StreamLoadConnection;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** A server process, queried through the JDBC driver and loaded by Stream Load. */
record Stele(ServerProcess server, Connection connection) implements Contender {
  static final String DATABASE = "tpch";

  /** Takes over the server, and stops it when closed. */
  static Stele connect(ServerProcess server) throws SQLException {
    try {
      Stele stele = new Stele(server, DriverManager.getConnection(server.jdbcUrl(), "root", ""));
      stele.execute("CREATE DATABASE IF NOT EXISTS " + DATABASE);
      stele.execute("USE " + DATABASE);
      return stele;
    } catch (SQLException e) {
      server.close();
      throw e;
    }
  }

  @Override
  public void create(TableDefinition table) throws SQLException {
    execute("DROP TABLE IF EXISTS " + table.name() + " FORCE");
    execute(table.createStatement());
  }

  @Override
  public void load(TableDefinition table, TpchData data) throws IOException {
    Map<String, String> options =
        Map.of("column_separator", TpchData.SEPARATOR, "columns", data.fields(table.name()));
    try (StreamLoadConnection load = beginLoad(table.name(), options)) {
      load.send(data.file(table.name()));
      finish(load, table.name());
    }
  }

  /** Another connection to the same database, which the caller closes. */
  Connection connectAgain() throws SQLException {
    return DriverManager.getConnection(server.jdbcUrl() + "/" + DATABASE, "root", "");
  }

  /** Starts a Stream Load that may take a day. */
  StreamLoadConnection beginLoad(String table, Map<String, String> options) throws IOException {
    Map<String, String> all = new HashMap<>(options);
    all.put("timeout", "86400");
    return new StreamLoadConnection(server.http(), DATABASE, table, all);
  }

  /** Ends a load, and fails unless it has committed. */
  static void finish(StreamLoadConnection load, String table) throws IOException {
    JsonNode reply = load.finish();
    if (!reply.path("Status").asText().equals("Success")) {
      throw new IOException("The load of " + table + " failed: " + reply);
    }
  }

  /** Shuts the server down in order, so that a profiler writes its file, and shows its warnings. */
  @Override
  public void close() throws SQLException {
    try (server) {
      connection.close();
      server.stop();
      server.warnings().forEach(System.err::println);
    }
  }
}
