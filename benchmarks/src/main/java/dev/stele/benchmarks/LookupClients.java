package dev.stele.benchmarks;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/** Threads that look up random keys in one database, each over a connection of its own. */
final class LookupClients implements AutoCloseable {
  /** Opens a connection in which the table can be named. */
  interface Connector {
    Connection connect() throws SQLException;
  }

  private final PointTable table;
  private final String name;
  private final List<Connection> connections = new ArrayList<>();
  private final List<PreparedStatement> lookups = new ArrayList<>();

  LookupClients(PointTable table, int clients, Connector connector) throws SQLException {
    this.table = table;
    for (int i = 0; i < clients; i++) {
      connections.add(connector.connect());
      lookups.add(connections.getLast().prepareStatement(PointTable.LOOKUP));
    }
    DatabaseMetaData database = connections.getFirst().getMetaData();
    String version = database.getDatabaseProductVersion().replaceFirst(" .*", "");
    name = database.getDatabaseProductName() + " " + version;
  }

  String name() {
    return name;
  }

  /** Runs every client for a while, and returns how many lookups they made in a second. */
  double rate(Duration time) {
    long start = System.nanoTime();
    long end = start + time.toNanos();
    try (ExecutorService threads = Executors.newFixedThreadPool(lookups.size())) {
      List<Future<Long>> counts =
          lookups.stream().map(lookup -> threads.submit(() -> runUntil(end, lookup))).toList();
      long total = 0;
      for (Future<Long> count : counts) {
        total += count.get();
      }
      return total / Timings.millisSince(start) * 1e3;
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException("A lookup in " + name + " failed: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() throws SQLException {
    for (Connection connection : connections) {
      connection.close();
    }
  }

  private long runUntil(long end, PreparedStatement lookup) throws SQLException {
    long count = 0;
    for (; System.nanoTime() - end < 0; count++) {
      table.lookUp(lookup, ThreadLocalRandom.current().nextInt(table.rows()));
    }
    return count;
  }
}
