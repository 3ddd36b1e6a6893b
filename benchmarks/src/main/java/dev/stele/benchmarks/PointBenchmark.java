package dev.stele.benchmarks;

import dev.stele.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.duckdb.DuckDBConnection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "point",
    description = "Counts prepared key lookups over JDBC, in a table of a million rows at scale 1.",
    sortOptions = false)
final class PointBenchmark implements Callable<Integer> {
  private static final int ROWS_AT_SCALE_ONE = 1_000_000;
  private static final Duration RUN_TIME = Duration.ofSeconds(2);
  private static final int WARM_UP_PATIENCE = 2;

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Option(names = "--clients", paramLabel = "N", description = "Connections. Default: 16.")
  int clients = 16;

  @Override
  public Integer call() throws SQLException, IOException {
    PointTable table = new PointTable((int) (options.scale.doubleValue() * ROWS_AT_SCALE_ONE));
    if (table.rows() < 1 || clients < 1 || options.runs < 1) {
      throw new IllegalArgumentException(
          "The benchmark needs at least one row, one client and one run");
    }
    Path folder = options.folder("point");
    Folders.delete(folder);
    Path file = Files.createDirectories(folder).resolve("accounts.csv");
    table.write(file);
    PeakMemory memory = PeakMemory.watch();
    Path binaries = Postgres.findBinaries().orElse(null);
    try (Stele stele = Stele.connect(options.startServer(folder.resolve("stele")));
        DuckDb duckDb = DuckDb.open(folder.resolve("duckdb"));
        Postgres postgres =
            binaries == null ? null : Postgres.start(binaries, clients, table.megabytes())) {
      table.load(stele, file);
      table.load(duckDb, file);
      List<LookupClients.Connector> peers = new ArrayList<>();
      peers.add(duckDb.connection().unwrap(DuckDBConnection.class)::duplicate);
      if (postgres != null) {
        table.load(postgres, file);
        peers.add(postgres::connect);
      }
      compare(table, stele, peers);
      System.out.printf("%nEvery answer was checked. %s%n", memory.describe(stele));
    }
    if (binaries == null) {
      System.out.println("PostgreSQL was not measured: no pg_ctl is installed on this machine.");
    }
    Folders.delete(folder);
    return 0;
  }

  /** Stele takes turns with one peer at a time. A time here is that of a thousand lookups. */
  private void compare(PointTable table, Stele stele, List<LookupClients.Connector> peers)
      throws SQLException, IOException {
    Report report = new Report(List.of("Peer", "Stele /s", "Peer /s", "Ratio"));
    try (LookupClients own = new LookupClients(table, clients, stele::connectAgain)) {
      for (LookupClients.Connector connector : peers) {
        try (LookupClients peer = new LookupClients(table, clients, connector)) {
          System.err.println("Milliseconds for 1,000 lookups; the peer is " + peer.name());
          Measurement times =
              Measurement.take(
                  options,
                  WARM_UP_PATIENCE,
                  steleFirst -> {
                    double first = 1e6 / (steleFirst ? own : peer).rate(RUN_TIME);
                    double second = 1e6 / (steleFirst ? peer : own).rate(RUN_TIME);
                    return List.of(
                        steleFirst ? new Timings(first, second) : new Timings(second, first));
                  });
          report.add(cells(peer.name(), times.warm().getFirst()));
          if (connector.equals(peers.getFirst())) {
            report.add(cells(peer.name() + ", cold", times.cold().getFirst()));
          }
        }
      }
    }
    System.out.printf(
        "Key lookups in %,d rows by %d clients: %s.%n%n",
        table.rows(), clients, options.describe());
    report.print();
  }

  private static List<String> cells(String name, Timings perThousand) {
    return List.of(
        name,
        "%,.0f".formatted(1e6 / perThousand.stele()),
        "%,.0f".formatted(1e6 / perThousand.peer()),
        "%.2f".formatted(perThousand.peer() / perThousand.stele()));
  }
}
