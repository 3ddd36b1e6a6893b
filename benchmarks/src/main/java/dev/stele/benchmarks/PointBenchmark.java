package dev.stele.benchmarks;

import dev.stele.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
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

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Option(names = "--clients", paramLabel = "N", description = "Connections. Default: 16.")
  int clients = 16;

  @Option(
      names = "--mysql",
      description = "Reaches Stele by MySQL Connector/J, not its own driver.")
  boolean mySql;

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
      List<BusyClients.Connector> peers = new ArrayList<>();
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

  /** Stele takes turns with one peer at a time. */
  private void compare(PointTable table, Stele stele, List<BusyClients.Connector> peers)
      throws SQLException, IOException {
    Report report = new Report(List.of("Peer", "Stele /s", "Peer /s", "Ratio"));
    try (BusyClients own = lookups(table, mySql ? stele::connectAsToMySql : stele::connectAgain)) {
      for (BusyClients.Connector connector : peers) {
        try (BusyClients peer = lookups(table, connector)) {
          Measurement times = own.against(peer, options);
          report.add(BusyClients.cells(peer.name(), times.warm().getFirst()));
          options.headline("Key lookups, against " + peer.name().replaceFirst(" .*", ""), times);
          if (connector.equals(peers.getFirst())) {
            report.add(BusyClients.cells(peer.name() + ", cold", times.cold().getFirst()));
          }
        }
      }
    }
    System.out.printf(
        "Key lookups in %,d rows by %d clients: %s.%n%n",
        table.rows(), clients, options.describe());
    report.print();
  }

  private BusyClients lookups(PointTable table, BusyClients.Connector connector)
      throws SQLException, IOException {
    return BusyClients.ofJdbc(
        clients,
        connector,
        PointTable.LOOKUP,
        lookup -> table.lookUp(lookup, ThreadLocalRandom.current().nextInt(table.rows())));
  }
}
