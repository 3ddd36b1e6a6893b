package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.benchmarks.tpch.TpchData;
import dev.stele.benchmarks.tpch.TpchQueries;
import dev.stele.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the suites share that time Stele against Iceberg inside another engine. */
final class EngineSuite {
  static final int WARM_UP_PATIENCE = 2;

  private static final String COPY = "orders_copy";

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Option(
      names = "--queries",
      split = ",",
      paramLabel = "N",
      description = "Default: all, and then the scan and the CTAS.")
  List<Integer> queries = new ArrayList<>();

  @Option(names = "--bulk", description = "Times the scan and the CTAS even with --queries.")
  boolean bulk;

  @Option(names = "--seed", paramLabel = "N", description = "Draws the parameters. Default: 1.")
  long seed = 1;

  @Option(names = "--reuse", description = "Keeps the tables of the last run with this schema.")
  boolean reuse;

  /** Makes Iceberg tables of those that a server has. */
  interface IcebergLoader {
    void copyFrom(Stele server) throws SQLException, IOException;
  }

  List<Integer> numbers() {
    return queries.isEmpty()
        ? IntStream.rangeClosed(1, TpchQueries.COUNT).boxed().toList()
        : queries;
  }

  TpchQueries texts() {
    return new TpchQueries(options.scale.doubleValue(), seed);
  }

  /** Loads with servers of its own, so that the first query finds both sides cold. */
  Path prepare(String name, IcebergLoader iceberg) throws SQLException, IOException {
    options.check();
    Path folder = options.folder(name);
    Path loadedSchema = folder.resolve("schema");
    String schema = TableDefinition.all().toString();
    if (reuse && Files.exists(loadedSchema) && Files.readString(loadedSchema).equals(schema)) {
      return folder;
    }
    TpchData data = options.data();
    System.err.println("Loading both catalogs in " + folder);
    Folders.delete(folder);
    try (Stele server = startServer(folder)) {
      for (TableDefinition table : TableDefinition.all()) {
        server.create(table);
        server.load(table, data);
      }
      iceberg.copyFrom(server);
    }
    Files.writeString(loadedSchema, schema);
    return folder;
  }

  Stele startServer(Path folder) throws SQLException {
    return Stele.connect(options.startServer(folder.resolve("stele")));
  }

  /** A row for each query, and one for their geometric mean. */
  Report report(Measurement times) {
    Report report = new Report(Measurement.headings("Iceberg"));
    for (int i = 0; i < numbers().size(); i++) {
      report.add(times.cells(i, "Q" + numbers().get(i)));
    }
    report.add(times.geometricMean().cells(0, "Geomean"));
    return report;
  }

  /** Times a full scan and a CTAS, unless only some queries were asked for. */
  void addBulkWork(String engine, Report report, EngineCatalog stele, EngineCatalog iceberg)
      throws SQLException, IOException {
    if (!queries.isEmpty() && !bulk) {
      return;
    }
    String scan = stele.checksums("lineitem");
    Measurement times =
        Measurement.take(
            options,
            WARM_UP_PATIENCE,
            steleFirst ->
                List.of(
                    QuerySuite.compare(scan, stele, iceberg, steleFirst),
                    copy(stele, iceberg, steleFirst)));
    report.add(times.cells(0, "Scan"));
    report.add(times.cells(1, "CTAS"));
    options.headline(engine + ", full scan, against Iceberg", times.warm().get(0));
    options.headline(engine + ", CTAS, against Iceberg", times.warm().get(1));
  }

  /** Both sides copy the same Iceberg table, into one with their default layout. */
  private static Timings copy(EngineCatalog stele, EngineCatalog iceberg, boolean steleFirst)
      throws SQLException {
    double first = copy(steleFirst ? stele : iceberg);
    double second = copy(steleFirst ? iceberg : stele);
    QuerySuite.compare(stele.checksums(COPY), stele, iceberg, true);
    stele.execute("DROP TABLE " + COPY);
    iceberg.execute("DROP TABLE " + COPY);
    return Timings.inTurn(steleFirst, first, second);
  }

  private static double copy(EngineCatalog target) throws SQLException {
    target.execute("DROP TABLE IF EXISTS " + COPY);
    long start = System.nanoTime();
    target.execute(
        "CREATE TABLE %s AS SELECT * FROM %s.%s.orders"
            .formatted(COPY, EngineCatalog.ICEBERG, Stele.DATABASE));
    return Timings.millisSince(start);
  }
}
