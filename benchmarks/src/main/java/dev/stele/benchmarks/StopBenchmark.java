package dev.stele.benchmarks;

import dev.stele.testing.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "stop",
    description =
        "Times how soon a statement has left every node after KILL, a cancel or a closed connection.",
    sortOptions = false)
final class StopBenchmark implements Callable<Integer> {
  private static final int ROWS_AT_SCALE_ONE = 8_000_000;
  private static final double MOST_MILLIS = 1000;
  private static final Duration POLL = Duration.ofMillis(10);

  /** Cancelled, disconnected, or a write whose answer a closed connection could not hear. */
  private static final String STOPPED = Processes.CANCELLED + "|08...|40003";

  private static final String COPY = " SELECT id * 7919 % 1000000007, level FROM readings";
  private static final String SORT =
      "SELECT id FROM readings ORDER BY concat(level, '-', sensor), id LIMIT 1 OFFSET 100000000";

  private static final List<Kind> KINDS =
      List.of(
          new Kind(
              "Join",
              "SELECT max(a.level + b.level) FROM readings a JOIN readings b"
                  + " ON a.id * 7919 + a.level = b.id * 7919 + b.level"),
          new Kind("Aggregate", "SELECT count(DISTINCT concat(level, '-', id)) FROM readings"),
          new Kind("Sort", SORT),
          new Kind("Sort that spills", "/*+ exec_mem_limit=64000000 */ " + SORT),
          new Kind(
              "Window",
              "SELECT max(near) FROM (SELECT stddev(id) OVER (ORDER BY level, id ROWS 100 PRECEDING)"
                  + " AS near FROM readings) framed"),
          new Kind("INSERT", "INSERT INTO copies" + COPY),
          new Kind("UPDATE", "UPDATE copies SET level = level + 1 WHERE level >= 0"));

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Option(names = "--nodes", paramLabel = "N", description = "Servers. Default: 3.")
  int nodes = 3;

  private record Kind(String name, String sql) {}

  private enum Way {
    KILL,
    CANCEL,
    CLOSE
  }

  @Override
  public Integer call() throws SQLException, IOException {
    options.check();
    ReadingsTable readings = new ReadingsTable(options.scaled(ROWS_AT_SCALE_ONE));
    Path folder = options.folder("stop");
    Folders.delete(folder);
    Report report = new Report(List.of("", "Whole ms", "Stops", "Median ms", "Worst ms"));
    double worst = 0;
    try (Stele stele = Stele.connect(options.startNodes(folder.resolve("stele"), nodes))) {
      readings.load(stele);
      stele.execute(
          "CREATE TABLE copies (id BIGINT, level INT) UNIQUE KEY (id) DISTRIBUTED BY HASH (id) BUCKETS 8");
      for (Kind kind : KINDS) {
        worst = Math.max(worst, measure(stele, kind, report));
      }
    }
    Folders.delete(folder);
    System.out.printf("%,d rows on %d nodes.%n%n", readings.rows(), nodes);
    report.print();
    System.out.printf(
        "%nThe floor, %.0f ms, is %s.%n", MOST_MILLIS, worst < MOST_MILLIS ? "met" : "MISSED");
    return worst < MOST_MILLIS ? 0 : 1;
  }

  /** Stops a statement at moments spread over its life, and returns the longest that it lasted. */
  private double measure(Stele stele, Kind kind, Report report) throws SQLException {
    long start = System.nanoTime();
    stele.execute(kind.sql());
    double whole = Timings.millisSince(start);
    List<Double> millis = new ArrayList<>();
    for (int run = 0; run < options.runs; run++) {
      Duration wait = Duration.ofMillis((long) (whole * (run + 1) / (options.runs + 1)));
      stop(stele, kind.sql(), wait, Way.values()[run % Way.values().length]).ifPresent(millis::add);
    }
    if (millis.isEmpty()) {
      throw new IllegalStateException(kind.name() + " always ended by itself. Raise --scale.");
    }
    Clients.Times times = Clients.Times.of(millis);
    report.add(
        List.of(
            kind.name(),
            "%.0f".formatted(whole),
            Integer.toString(millis.size()),
            "%.0f".formatted(times.quantile(0.5)),
            "%.0f".formatted(times.quantile(1))));
    return times.quantile(1);
  }

  /** The time until no node lists the statement. Empty if it had ended before it was stopped. */
  private static OptionalDouble stop(Stele stele, String sql, Duration wait, Way way)
      throws SQLException {
    try (Connection connection = stele.connectTo(stele.nodes().servers().getLast());
        Statement statement = connection.createStatement()) {
      CompletableFuture<Void> running =
          CompletableFuture.runAsync(
              () -> runUntilStopped(statement, sql), Thread.ofVirtual()::start);
      Nodes.pause(wait);
      List<String> found = Processes.withText(stele.connection(), sql);
      long start = System.nanoTime();
      switch (way) {
        case KILL -> Processes.kill(stele.connection(), found);
        case CANCEL -> statement.cancel();
        case CLOSE -> connection.close();
      }
      while (!Processes.withText(stele.connection(), sql).isEmpty()) {
        Nodes.pause(POLL);
      }
      double millis = Timings.millisSince(start);
      running.join();
      return found.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(millis);
    }
  }

  private static void runUntilStopped(Statement statement, String sql) {
    try {
      statement.execute(sql);
    } catch (SQLException e) {
      if (!String.valueOf(e.getSQLState()).matches(STOPPED)) {
        throw new IllegalStateException(e.getMessage(), e);
      }
    }
  }
}
