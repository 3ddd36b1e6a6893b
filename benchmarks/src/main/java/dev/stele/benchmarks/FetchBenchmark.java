package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.benchmarks.tpch.TpchData;
import dev.stele.testing.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "fetch",
    description =
        "Times reading every value of orders over JDBC, against Arrow's driver and DuckDB.",
    sortOptions = false)
final class FetchBenchmark implements Callable<Integer> {
  private static final TableDefinition ORDERS = TableDefinition.named("orders");
  private static final String QUERY = "SELECT * FROM orders";

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  /** How long a reading took, and a digest of its rows that their order does not change. */
  private record Reading(double millis, long digest) {}

  @Override
  public Integer call() throws SQLException, IOException {
    TpchData data = options.data();
    Path folder = options.folder("fetch");
    Folders.delete(folder);
    Report report = new Report(Measurement.headings("Peer"));
    try (Stele stele = Stele.connect(options.startServer(folder.resolve("stele")));
        DuckDb duckDb = DuckDb.open(folder.resolve("duckdb"));
        Connection arrow =
            DriverManager.getConnection(
                "jdbc:arrow-flight-sql://" + stele.server().address() + "/?useEncryption=false",
                "root",
                "");
        Statement setUp = arrow.createStatement()) {
      for (Contender side : List.of(stele, duckDb)) {
        side.create(ORDERS);
        side.load(ORDERS, data);
      }
      setUp.execute("USE " + Stele.DATABASE);
      Measurement againstArrow = compare(stele.connection(), arrow);
      options.headline("Fetching rows, against Arrow's driver", againstArrow);
      report.add(againstArrow.cells(0, "Arrow's driver"));
      report.add(compare(stele.connection(), duckDb.connection()).cells(0, "DuckDB"));
    }
    Folders.delete(folder);
    System.out.printf("Every value of orders: %s.%n%n", options.describe());
    report.print();
    return 0;
  }

  private Measurement compare(Connection stele, Connection peer) throws SQLException, IOException {
    return Measurement.take(
        options,
        /* patience= */ 2,
        steleFirst -> {
          Reading first = read(steleFirst ? stele : peer);
          Reading second = read(steleFirst ? peer : stele);
          if (first.digest() != second.digest()) {
            throw new IllegalStateException("The two sides gave different rows");
          }
          return List.of(Timings.inTurn(steleFirst, first.millis(), second.millis()));
        });
  }

  private static Reading read(Connection connection) throws SQLException {
    long start = System.nanoTime();
    long digest = 0;
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(QUERY)) {
      while (rows.next()) {
        long hash = rows.getLong(1) * 31 + rows.getLong(2);
        hash = hash * 31 + rows.getString(3).hashCode();
        hash = hash * 31 + rows.getBigDecimal(4).hashCode();
        hash = hash * 31 + rows.getDate(5).getTime();
        hash = hash * 31 + rows.getString(6).hashCode();
        hash = hash * 31 + rows.getString(7).hashCode();
        hash = hash * 31 + rows.getInt(8);
        digest += hash * 31 + rows.getString(9).hashCode();
      }
    }
    return new Reading(Timings.millisSince(start), digest);
  }
}
