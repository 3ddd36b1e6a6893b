package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.benchmarks.tpch.TpchQueries;
import dev.stele.benchmarks.trino.TrinoProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "lake",
    description = "Times TPC-H on one set of Iceberg files, in Stele, Trino and DuckDB.",
    sortOptions = false)
final class LakeBenchmark implements Callable<Integer> {
  private static final String NAME = "lake";
  private static final String NO_PAGE_CACHE = "-Dstele.page.cache.bytes=0";
  private static final String CACHING =
      """
      Every answer matched DuckDB's, and Trino's in its count of rows.
      Trino wrote the files, and all read them from the operating system's cache.
      No side keeps results. Stele keeps Iceberg's metadata, footers and
      decoded pages; "No cache" is a second server whose page cache is off, so it decodes the files
      for every query. Trino keeps Iceberg's metadata, and DuckDB its footers. A first pass starts
      with new processes, and its later queries find what earlier ones left.""";

  @Mixin EngineSuite suite = new EngineSuite();

  @Option(names = "--trino-jvm", paramLabel = "OPTION", description = "An option for Trino's JVM.")
  List<String> trinoOptions = new ArrayList<>();

  @Override
  public Integer call() throws SQLException, IOException {
    Path folder = suite.prepare(NAME, this::writeTables);
    TpchQueries texts = suite.texts();
    try (Stele stele = suite.startServer(folder);
        Stele uncached =
            Stele.connect(suite.options.startServer(folder.resolve("uncached"), NO_PAGE_CACHE));
        TrinoProcess process = startTrino(stele);
        TrinoCatalog trino = TrinoCatalog.open(process, TrinoProcess.ICEBERG);
        DuckDb duckDb = DuckDb.open(folder.resolve("duckdb"))) {
      useWarehouse(stele);
      useWarehouse(uncached);
      duckDb.execute("SET parquet_metadata_cache = true");
      Measurement times =
          Measurement.take(
              suite.options,
              EngineSuite.WARM_UP_PATIENCE,
              steleFirst -> pass(texts, List.of(stele, uncached, trino, duckDb), steleFirst));
      System.out.printf(
          "TPC-H on Iceberg, against Trino %s and %s: %s.%n%n",
          trino.version(), duckDb.version(), suite.options.describe());
      print(times);
      System.out.printf("%n%s%n%s%n", CACHING, PeakMemory.describe(stele, "Trino", process.pid()));
    }
    return 0;
  }

  /** Each query's times for Stele beside Trino, and then without the page cache beside DuckDB. */
  private List<Timings> pass(TpchQueries texts, List<SqlSession> sides, boolean steleFirst)
      throws SQLException {
    List<Timings> cached = new ArrayList<>();
    List<Timings> uncached = new ArrayList<>();
    for (int number : suite.numbers()) {
      String sql = texts.draw(number);
      Map<SqlSession, Answer> answers = new HashMap<>();
      for (SqlSession side : steleFirst ? sides : sides.reversed()) {
        answers.put(side, side.query(sql));
      }
      List<Answer> given =
          sides.stream().map(side -> Objects.requireNonNull(answers.get(side))).toList();
      // Trino rounds an average of decimals to their own scale, so DuckDB is the judge of values.
      for (Answer stele : given.subList(0, 2)) {
        AnswerCheck.verify(sql, stele, given.getLast(), sides.getLast());
      }
      if (given.get(2).rows().size() != given.getLast().rows().size()) {
        throw new IllegalStateException("Trino and DuckDB give different row counts for:\n" + sql);
      }
      cached.add(new Timings(given.get(0).millis(), given.get(2).millis()));
      uncached.add(new Timings(given.get(1).millis(), given.get(3).millis()));
    }
    return Stream.concat(cached.stream(), uncached.stream()).toList();
  }

  private void print(Measurement times) {
    int count = suite.numbers().size();
    Measurement cached = times.tasks(0, count);
    Measurement uncached = times.tasks(count, 2 * count);
    Report report =
        new Report(
            List.of(
                "",
                "Trino ms",
                "DuckDB ms",
                "Stele ms",
                "x Trino",
                "x DuckDB",
                "No cache ms",
                "x Trino",
                "x DuckDB"));
    for (int i = 0; i < count; i++) {
      report.add(row("Q" + suite.numbers().get(i), cached.warm().get(i), uncached.warm().get(i)));
    }
    Measurement with = cached.geometricMean();
    Measurement without = uncached.geometricMean();
    report.add(row("Geomean", with.warm().getFirst(), without.warm().getFirst()));
    Timings warm = with.warm().getFirst();
    suite.options.headline("Iceberg files, against Trino", warm);
    suite.options.headline(
        "The same with no page cache", new Timings(without.warm().getFirst().stele(), warm.peer()));
    report.add(row("First pass", with.cold().getFirst(), without.cold().getFirst()));
    report.print();
  }

  private static List<String> row(String name, Timings withTrino, Timings withDuckDb) {
    double trino = withTrino.peer();
    double duckDb = withDuckDb.peer();
    List<String> cells =
        new ArrayList<>(List.of(name, "%.1f".formatted(trino), "%.1f".formatted(duckDb)));
    for (double stele : List.of(withTrino.stele(), withDuckDb.stele())) {
      cells.add("%.1f".formatted(stele));
      cells.add("%.2f".formatted(trino / stele));
      cells.add("%.2f".formatted(duckDb / stele));
    }
    return cells;
  }

  private TrinoProcess startTrino(Stele server) throws IOException {
    return TrinoProcess.start(
        suite.options.folder(NAME), server.server().address(), trinoOptions, true);
  }

  private Path warehouse() {
    return suite.options.folder(NAME).resolve("warehouse");
  }

  private void useWarehouse(Stele stele) throws SQLException {
    stele.execute(
        """
        CREATE CATALOG IF NOT EXISTS lake PROPERTIES (
          'type' = 'iceberg', 'iceberg.catalog.type' = 'hadoop', 'warehouse' = %s)"""
            .formatted(quoted(warehouse())));
    stele.execute("USE lake." + Stele.DATABASE);
  }

  /**
   * Has Trino write the tables. Only Trino reads its catalog, so Stele's warehouse gets a copy of
   * each table's metadata file, and DuckDB a view of its data files.
   */
  private void writeTables(Stele server) throws SQLException, IOException {
    try (TrinoProcess process = startTrino(server);
        TrinoCatalog trino = TrinoCatalog.open(process, TrinoProcess.ICEBERG);
        DuckDb duckDb = DuckDb.open(suite.options.folder(NAME).resolve("duckdb"))) {
      trino.copyTablesFromStele();
      for (TableDefinition table : TableDefinition.all()) {
        String name = table.name();
        Path metadata = warehouse().resolve(Stele.DATABASE).resolve(name).resolve("metadata");
        Files.copy(
            paths(trino, "SELECT max(file) FROM \"%s$metadata_log_entries\"", name).getFirst(),
            Files.createDirectories(metadata).resolve("v1.metadata.json"));
        Files.writeString(metadata.resolve("version-hint.text"), "1");
        duckDb.execute(
            "CREATE VIEW %s AS FROM read_parquet(%s)"
                .formatted(
                    name,
                    paths(trino, "SELECT file_path FROM \"%s$files\" ORDER BY 1", name).stream()
                        .map(LakeBenchmark::quoted)
                        .toList()));
      }
    }
  }

  private static List<Path> paths(TrinoCatalog trino, String query, String table)
      throws SQLException {
    return trino.query(query.replace("%s", table)).rows().stream()
        .map(row -> Path.of(String.valueOf(row.getFirst()).substring("file://".length())))
        .toList();
  }

  private static String quoted(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }
}
