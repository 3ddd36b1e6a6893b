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
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "trickle",
    description = "Counts durable, labelled loads of one row, against PostgreSQL's inserts.",
    sortOptions = false)
final class TrickleBenchmark implements Callable<Integer> {
  private static final String TABLE = "ticks";
  private static final String CREATE =
      "CREATE TABLE ticks (id BIGINT NOT NULL, sensor INT, reading BIGINT, note VARCHAR(32))";
  private static final String INSERT = "INSERT INTO ticks VALUES (?, ?, ?, ?)";
  private static final String QUERY =
      "SELECT sensor % 10, count(*), avg(reading) FROM ticks GROUP BY 1";
  private static final int STAGES = 5;
  private static final int QUERIES_AT_REST = 21;
  private static final Duration QUERY_PAUSE = Duration.ofMillis(250);

  /** The rows that Stele has been sent, whose ids count from 1. */
  private final AtomicLong sent = new AtomicLong();

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Option(names = "--clients", paramLabel = "N", description = "Connections. Default: 32.")
  int clients = 32;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "How long Stream Load then goes on, beside queries. Default: 300.")
  int seconds = 300;

  @Override
  public Integer call() throws SQLException, IOException {
    Path binaries =
        Postgres.findBinaries()
            .orElseThrow(() -> new IllegalStateException("It needs PostgreSQL's pg_ctl installed"));
    Path folder = options.folder("trickle");
    Folders.delete(folder);
    try (Stele stele = Stele.connect(options.startServer(folder))) {
      stele.execute(CREATE + " DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 4");
      double peerRate = compare(stele, binaries);
      if (seconds > 0) {
        sustain(stele, peerRate);
      }
      long rows = sent.get();
      stele.expect(
          "SELECT count(*), count(DISTINCT id), sum(id) FROM ticks",
          rows,
          rows,
          rows * (rows + 1) / 2);
      System.out.printf("%nEach of the %,d rows is there once.%n", rows);
    }
    Folders.delete(folder);
    return 0;
  }

  /** Returns the peer's rate. */
  private double compare(Stele stele, Path binaries) throws SQLException, IOException {
    try (Postgres postgres = Postgres.start(binaries, clients, 128)) {
      try (Connection connection = postgres.connect();
          Statement statement = connection.createStatement()) {
        statement.execute(CREATE);
      }
      try (BusyClients peer = inserts(postgres::connect, new AtomicLong());
          BusyClients http = new BusyClients("Stream Load", clients, () -> streamLoads(stele));
          BusyClients jdbc = inserts(stele::connectAgain, sent)) {
        Timings streamed = http.against(peer, options).warm().getFirst();
        options.headline("One-row loads, against PostgreSQL", streamed);
        Report report = new Report(List.of("", "Stele /s", peer.name() + " /s", "Ratio"));
        report.add(BusyClients.cells("Stream Load", streamed));
        report.add(BusyClients.cells("JDBC", jdbc.against(peer, options).warm().getFirst()));
        System.out.printf("Loads of one row by %d clients: %s.%n%n", clients, options.describe());
        report.print();
        return 1e6 / streamed.peer();
      }
    }
  }

  private void sustain(Stele stele, double peerRate) throws SQLException, IOException {
    Report report =
        new Report(List.of("", "Loads /s", "Ratio", "Rows", "Query median ms", "Slowest ms"));
    Duration stage = Duration.ofSeconds(seconds).dividedBy(STAGES);
    try (BusyClients http = new BusyClients("Stream Load", clients, () -> streamLoads(stele))) {
      for (int i = 1; i <= STAGES; i++) {
        CompletableFuture<Double> rate =
            CompletableFuture.supplyAsync(() -> http.rate(stage), Thread.ofPlatform()::start);
        Clients.Times queries = query(stele, _ -> !rate.isDone());
        String name = "To %d s".formatted(stage.multipliedBy(i).toSeconds());
        report.add(cells(name, rate.join(), peerRate, queries));
      }
    }
    report.add(cells("At rest", 0, peerRate, query(stele, done -> done < QUERIES_AT_REST)));
    System.out.printf("%nStream Load, beside a query that groups the whole table:%n%n");
    report.print();
  }

  private List<String> cells(String name, double rate, double peerRate, Clients.Times queries) {
    return List.of(
        name,
        "%,.0f".formatted(rate),
        "%.2f".formatted(rate / peerRate),
        "%,d".formatted(sent.get()),
        "%.1f".formatted(queries.quantile(0.5)),
        "%.1f".formatted(queries.quantile(1)));
  }

  private static Clients.Times query(Stele stele, IntPredicate goOnAfter) throws SQLException {
    List<Double> millis = new ArrayList<>();
    do {
      millis.add(stele.query(QUERY).millis());
      Nodes.pause(QUERY_PAUSE);
    } while (goOnAfter.test(millis.size()));
    return Clients.Times.of(millis);
  }

  private BusyClients.Client streamLoads(Stele stele) throws IOException {
    KeptAliveLoads loads = new KeptAliveLoads(stele.server().http(), TABLE);
    return new BusyClients.Client(
        () -> {
          Tick tick = new Tick(sent.incrementAndGet());
          loads.load(
              "tick-" + tick.id(),
              tick.id() + "\t" + tick.sensor() + "\t" + tick.reading() + "\t" + tick.note());
        },
        loads);
  }

  /** Stele's driver gives each a label of its own. */
  private BusyClients inserts(BusyClients.Connector connector, AtomicLong ids)
      throws SQLException, IOException {
    return BusyClients.ofJdbc(
        clients,
        connector,
        INSERT,
        insert -> {
          Tick tick = new Tick(ids.incrementAndGet());
          insert.setLong(1, tick.id());
          insert.setInt(2, tick.sensor());
          insert.setLong(3, tick.reading());
          insert.setString(4, tick.note());
          insert.executeUpdate();
        });
  }

  private record Tick(long id) {
    int sensor() {
      return (int) (id * 31 % 1000);
    }

    long reading() {
      return id * 7919 % 100_003;
    }

    String note() {
      return "gate-" + id % 5000;
    }
  }
}
