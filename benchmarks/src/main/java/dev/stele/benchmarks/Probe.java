package dev.stele.benchmarks;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A client that repeats one request on a thread of its own, and times the gaps between answers. */
final class Probe implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(10);
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final CompletableFuture<Void> loop;
  private volatile boolean closed;
  private long lastAnswer = System.nanoTime();
  private double longestMillis;
  private int answers;
  private int errors;

  /** One request. An error counts against the server; any other exception ends the benchmark. */
  interface Request {
    void send(Statement statement) throws SQLException;
  }

  /**
   * What a client saw during some time.
   *
   * @param errors those that the driver did not hide
   */
  record Outage(double longestMillis, int errors) {
    Outage and(Outage other) {
      return new Outage(Math.max(longestMillis, other.longestMillis), errors + other.errors);
    }
  }

  /** Takes over the connection. */
  Probe(Connection connection, Request request) {
    loop =
        CompletableFuture.runAsync(() -> repeat(connection, request), Thread.ofPlatform()::start);
  }

  /** Waits for this many more answers, and tells what happened since the last call. */
  Outage afterAnswers(int count) {
    long start = System.nanoTime();
    int wanted = answers() + count;
    while (answers() < wanted) {
      if (loop.isDone()) {
        loop.join();
      }
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException("A client had no answer for " + PATIENCE);
      }
      Nodes.pause(PAUSE);
    }
    return takeOutage();
  }

  @Override
  public void close() {
    closed = true;
    loop.join();
  }

  private void repeat(Connection connection, Request request) {
    try (connection;
        Statement statement = connection.createStatement()) {
      while (!closed) {
        try {
          request.send(statement);
          answered();
        } catch (SQLException e) {
          failed(e);
        }
        Nodes.pause(PAUSE);
      }
    } catch (SQLException e) {
      throw new IllegalStateException("A connection failed: " + e.getMessage(), e);
    }
  }

  private synchronized void answered() {
    longestMillis = Math.max(longestMillis, Timings.millisSince(lastAnswer));
    lastAnswer = System.nanoTime();
    answers++;
  }

  private synchronized void failed(SQLException error) {
    if (errors++ == 0) {
      System.err.println("A client was told: " + error.getMessage());
    }
  }

  private synchronized int answers() {
    return answers;
  }

  private synchronized Outage takeOutage() {
    Outage outage = new Outage(longestMillis, errors);
    longestMillis = 0;
    errors = 0;
    return outage;
  }
}
