package dev.stele.benchmarks;

import java.io.IOException;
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

/** Threads that each repeat a request to one database, over a connection of their own. */
final class BusyClients implements AutoCloseable {
  private final String name;
  private final List<Client> clients = new ArrayList<>();

  /** Sends one request, and fails unless the answer is right. */
  interface Request {
    void send() throws SQLException, IOException;
  }

  /** A request, and the connection that it is sent over. */
  record Client(Request request, AutoCloseable connection) {}

  /** Opens a client. */
  interface Opener {
    Client open() throws SQLException, IOException;
  }

  /** Opens a connection in which the table can be named. */
  interface Connector {
    Connection connect() throws SQLException;
  }

  /** Gives a statement its parameters, and runs it. */
  interface Execution {
    void run(PreparedStatement statement) throws SQLException;
  }

  BusyClients(String name, int count, Opener opener) throws SQLException, IOException {
    this.name = name;
    for (int i = 0; i < count; i++) {
      clients.add(opener.open());
    }
  }

  /** Clients of a prepared statement, which are named for their database. */
  static BusyClients ofJdbc(int count, Connector connector, String sql, Execution execution)
      throws SQLException, IOException {
    try (Connection first = connector.connect()) {
      DatabaseMetaData database = first.getMetaData();
      String version = database.getDatabaseProductVersion().replaceFirst(" .*", "");
      return new BusyClients(
          database.getDatabaseProductName() + " " + version,
          count,
          () -> {
            Connection connection = connector.connect();
            PreparedStatement statement = connection.prepareStatement(sql);
            return new Client(() -> execution.run(statement), connection);
          });
    }
  }

  String name() {
    return name;
  }

  /** Runs every client for a while, and returns how many requests they made in a second. */
  double rate(Duration time) {
    long start = System.nanoTime();
    long end = start + time.toNanos();
    try (ExecutorService threads = Executors.newFixedThreadPool(clients.size())) {
      List<Future<Long>> counts =
          clients.stream().map(client -> threads.submit(() -> runUntil(end, client))).toList();
      long total = 0;
      for (Future<Long> count : counts) {
        total += count.get();
      }
      return total / Timings.millisSince(start) * 1e3;
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException("A request to " + name + " failed: " + e.getMessage(), e);
    }
  }

  /** Takes turns with a peer. A time in the result is that of a thousand requests. */
  Measurement against(BusyClients peer, BenchmarkOptions options) throws SQLException, IOException {
    System.err.printf("Milliseconds for 1,000 requests: %s against %s%n", name, peer.name);
    Duration turn = Duration.ofSeconds(2);
    return Measurement.take(
        options,
        /* patience= */ 2,
        steleFirst -> {
          double first = 1e6 / (steleFirst ? this : peer).rate(turn);
          double second = 1e6 / (steleFirst ? peer : this).rate(turn);
          return List.of(Timings.inTurn(steleFirst, first, second));
        });
  }

  /** A row of a report, with both rates and their ratio. */
  static List<String> cells(String name, Timings perThousand) {
    return List.of(
        name,
        "%,.0f".formatted(1e6 / perThousand.stele()),
        "%,.0f".formatted(1e6 / perThousand.peer()),
        "%.2f".formatted(perThousand.peer() / perThousand.stele()));
  }

  @Override
  public void close() {
    for (Client client : clients) {
      try {
        client.connection().close();
      } catch (Exception e) {
        throw new IllegalStateException("A connection to " + name + " did not close: " + e, e);
      }
    }
  }

  private static long runUntil(long end, Client client) throws SQLException, IOException {
    long count = 0;
    for (; System.nanoTime() - end < 0; count++) {
      client.request().send();
    }
    return count;
  }
}
