package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.benchmarks.tpch.TpchData;
import dev.stele.testing.Folders;
import dev.stele.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "load",
    description = "Times a durable load of lineitem, and measures all eight tables on disk.",
    sortOptions = false)
final class LoadBenchmark implements Callable<Integer> {
  private static final int WARM_UP_PATIENCE = 2;

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Option(
      names = "--formats",
      split = ",",
      paramLabel = "FORMAT",
      description = "Of csv, json and parquet. Default: all.")
  List<Format> formats = List.of(Format.values());

  /** What the rows are sent as. DuckDB writes the files other than the CSV. */
  enum Format {
    CSV,
    JSON,
    PARQUET
  }

  @Override
  public Integer call() throws SQLException, IOException {
    TpchData data = options.data();
    Path folder = options.folder("load");
    Folders.delete(folder);
    for (Format format : formats) {
      measureSpeed(data, format, folder.resolve(format.name()));
    }
    if (formats.contains(Format.CSV)) {
      measureSize(data, folder.resolve("size"));
    }
    Folders.delete(folder);
    return 0;
  }

  private void measureSpeed(TpchData data, Format format, Path folder)
      throws SQLException, IOException {
    TableDefinition table = TableDefinition.named("lineitem");
    Path file =
        format == Format.CSV ? data.file(table.name()) : convert(table, data, format, folder);
    PeakMemory memory = PeakMemory.watch();
    try (Stele stele = Stele.connect(options.startServer(folder.resolve("stele")))) {
      Measurement times =
          Measurement.take(
              options,
              WARM_UP_PATIENCE,
              steleFirst -> {
                Folders.delete(folder.resolve("duckdb"));
                try (DuckDb duckDb = DuckDb.open(folder.resolve("duckdb"))) {
                  double first = time(steleFirst ? stele : duckDb, table, data, format, file);
                  double second = time(steleFirst ? duckDb : stele, table, data, format, file);
                  QuerySuite.compare(summary(table, data), stele, duckDb, true);
                  return List.of(Timings.inTurn(steleFirst, first, second));
                }
              });
      Timings warm = times.warm().getFirst();
      options.headline("Loading " + format + ", against DuckDB", warm);
      double megabytes = Files.size(file) / 1e6;
      System.out.printf("Loading %.0f MB of %s: %s.%n%n", megabytes, format, options.describe());
      Report report = new Report(Timings.HEADINGS);
      report.add(warm.cells(table.name()));
      report.add(times.cold().getFirst().cells(table.name() + ", cold"));
      report.print();
      System.out.printf(
          "%nStele took %.0f MB/s, and DuckDB %.0f MB/s. %s%n%n",
          megabytes / warm.stele() * 1e3, megabytes / warm.peer() * 1e3, memory.describe(stele));
    }
  }

  private static Path convert(TableDefinition table, TpchData data, Format format, Path folder)
      throws SQLException, IOException {
    try (DuckDb duckDb = DuckDb.open(folder.resolve("duckdb"))) {
      duckDb.create(table);
      duckDb.load(table, data);
      Path file = folder.resolve(table.name() + "." + format);
      duckDb.execute(
          "COPY %s TO %s (FORMAT %s)".formatted(table.name(), DuckDb.quoted(file), format));
      return file;
    }
  }

  /** Uses new folders, in which no dropped table has left anything. */
  private void measureSize(TpchData data, Path folder) throws SQLException, IOException {
    try (Stele stele =
            Stele.connect(ServerProcess.start(folder.resolve("stele"), List.of(), List.of()));
        DuckDb duckDb = DuckDb.open(folder.resolve("duckdb"))) {
      QuerySuite.loadBoth(stele, duckDb, data);
      for (TableDefinition table : TableDefinition.all()) {
        QuerySuite.compare(summary(table, data), stele, duckDb, true);
      }
    }
    double stele = Folders.bytes(folder.resolve("stele")) / 1e6;
    double peer = Folders.bytes(folder.resolve("duckdb")) / 1e6;
    options.headline("Size on disk, against DuckDB", new Timings(stele, peer));
    System.out.printf(
        "All eight tables on disk: Stele %.1f MB, DuckDB %.1f MB, ratio %.2f."
            + " Their row counts and every column's range match.%n",
        stele, peer, peer / stele);
  }

  private static double time(
      Contender side, TableDefinition table, TpchData data, Format format, Path file)
      throws SQLException, IOException {
    side.create(table);
    long start = System.nanoTime();
    if (format == Format.CSV) {
      side.load(table, data);
    } else {
      side.load(table, format.name(), file);
    }
    return Timings.millisSince(start);
  }

  /** A query of the row count and every column's range. */
  static String summary(TableDefinition table, TpchData data) {
    return Arrays.stream(data.fields(table.name()).split(","))
        .map(column -> "min(" + column + "), max(" + column + ")")
        .collect(Collectors.joining(", ", "SELECT count(*), ", " FROM " + table.name()));
  }
}
