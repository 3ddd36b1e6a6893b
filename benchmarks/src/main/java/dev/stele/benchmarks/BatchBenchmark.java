package dev.stele.benchmarks;

import dev.stele.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "batch",
    description = "Times a JDBC batch of a million rows at scale 1, against a Stream Load of them.",
    sortOptions = false)
final class BatchBenchmark implements Callable<Integer> {
  private static final int ROWS_AT_SCALE_ONE = 1_000_000;
  private static final String SUMMARY =
      "SELECT count(*), sum(id), sum(score), sum(amount), sum(crc32(concat(name, note))) FROM accounts";

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  /** The times of one way of loading, and what it left in the table. */
  private record Outcome(double wholeMillis, double sendingMillis, String summary) {}

  @Override
  public Integer call() throws SQLException, IOException {
    options.check();
    PointTable table = new PointTable(options.scaled(ROWS_AT_SCALE_ONE));
    Path folder = options.folder("batch");
    Folders.delete(folder);
    Path file = table.write(Files.createDirectories(folder).resolve("accounts.csv"));
    try (Stele stele = Stele.connect(options.startServer(folder.resolve("stele")))) {
      Measurement times =
          Measurement.take(
              options,
              /* patience= */ 2,
              batchFirst -> {
                Outcome first = batchFirst ? insert(table, stele) : stream(table, stele, file);
                Outcome second = batchFirst ? stream(table, stele, file) : insert(table, stele);
                if (!first.summary().equals(second.summary())) {
                  throw new IllegalStateException("The rows differ: " + first + " and " + second);
                }
                return List.of(
                    Timings.inTurn(batchFirst, first.wholeMillis(), second.wholeMillis()),
                    Timings.inTurn(batchFirst, first.sendingMillis(), second.sendingMillis()));
              });
      System.out.printf("%,d rows: %s.%n%n", table.rows(), options.describe());
      Report report = new Report(Measurement.headings("Stream Load"));
      report.add(times.cells(0, "Making values, addBatch and executeBatch"));
      report.add(times.cells(1, "executeBatch alone"));
      report.print();
    }
    Folders.delete(folder);
    return 0;
  }

  private static Outcome insert(PointTable table, Stele stele) throws SQLException {
    table.create(stele);
    long start = System.nanoTime();
    try (PreparedStatement insert = stele.connection().prepareStatement(PointTable.INSERT)) {
      table.addEveryRow(insert);
      long added = System.nanoTime();
      insert.executeBatch();
      return new Outcome(Timings.millisSince(start), Timings.millisSince(added), summary(stele));
    }
  }

  private static Outcome stream(PointTable table, Stele stele, Path file)
      throws SQLException, IOException {
    table.create(stele);
    long start = System.nanoTime();
    table.send(stele, file);
    double millis = Timings.millisSince(start);
    return new Outcome(millis, millis, summary(stele));
  }

  private static String summary(Stele stele) throws SQLException {
    return stele.query(SUMMARY).rows().toString();
  }
}
