package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.benchmarks.tpch.TpchData;
import dev.stele.benchmarks.tpch.TpchQueries;
import dev.stele.benchmarks.trino.TrinoProcess;
import dev.stele.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "trino",
    description = "Times TPC-H, a full scan and a CTAS in one Trino, on Stele and on Iceberg.",
    sortOptions = false)
final class TrinoBenchmark implements Callable<Integer> {
  private static final int WARM_UP_PATIENCE = 2;
  private static final String COPY = "orders_copy";

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Option(
      names = "--queries",
      split = ",",
      paramLabel = "N",
      description = "Default: all, and then the scan and the CTAS.")
  List<Integer> queries = new ArrayList<>();

  @Option(names = "--seed", paramLabel = "N", description = "Draws the parameters. Default: 1.")
  long seed = 1;

  @Option(names = "--reuse", description = "Keeps the tables of the last run with this schema.")
  boolean reuse;

  @Option(names = "--trino-jvm", paramLabel = "OPTION", description = "An option for Trino's JVM.")
  List<String> trinoOptions = new ArrayList<>();

  @Override
  public Integer call() throws SQLException, IOException {
    options.check();
    List<Integer> numbers =
        queries.isEmpty() ? IntStream.rangeClosed(1, TpchQueries.COUNT).boxed().toList() : queries;
    Path folder = options.folder("trino");
    prepare(folder);
    TpchQueries texts = new TpchQueries(options.scale.doubleValue(), seed);
    try (Stele server = Stele.connect(options.startServer(folder.resolve("stele")));
        TrinoProcess trino = TrinoProcess.start(folder, server.server().address(), trinoOptions);
        TrinoCatalog stele = TrinoCatalog.open(trino, TrinoProcess.STELE);
        TrinoCatalog iceberg = TrinoCatalog.open(trino, TrinoProcess.ICEBERG)) {
      Measurement times =
          Measurement.take(
              options,
              WARM_UP_PATIENCE,
              steleFirst -> {
                List<Timings> run = new ArrayList<>();
                for (int number : numbers) {
                  run.add(TpchBenchmark.compare(texts.draw(number), stele, iceberg, steleFirst));
                }
                return run;
              });
      Report report = new Report(Measurement.headings("Iceberg"));
      for (int i = 0; i < numbers.size(); i++) {
        report.add(times.cells(i, "Q" + numbers.get(i)));
      }
      report.add(times.geometricMean().cells(0, "Geomean"));
      if (queries.isEmpty()) {
        String scan = stele.checksums("lineitem");
        Measurement bulk =
            Measurement.take(
                options,
                1,
                steleFirst ->
                    List.of(
                        TpchBenchmark.compare(scan, stele, iceberg, steleFirst),
                        copy(stele, iceberg, steleFirst)));
        report.add(bulk.cells(0, "Scan"));
        report.add(bulk.cells(1, "CTAS"));
      }
      System.out.printf(
          "Stele against Iceberg in Trino %s: %s.%n%n", stele.version(), options.describe());
      report.print();
      System.out.printf(
          "%nEvery answer matched Iceberg's. %s%n",
          PeakMemory.describe(server, "Trino", trino.pid()));
    }
    return 0;
  }

  /** Both sides copy the same Iceberg table, into one with their default layout. */
  private static Timings copy(TrinoCatalog stele, TrinoCatalog iceberg, boolean steleFirst)
      throws SQLException {
    double first = copy(steleFirst ? stele : iceberg);
    double second = copy(steleFirst ? iceberg : stele);
    TpchBenchmark.compare(stele.checksums(COPY), stele, iceberg, true);
    stele.execute("DROP TABLE " + COPY);
    iceberg.execute("DROP TABLE " + COPY);
    return steleFirst ? new Timings(first, second) : new Timings(second, first);
  }

  private static double copy(TrinoCatalog target) throws SQLException {
    target.execute("DROP TABLE IF EXISTS " + COPY);
    long start = System.nanoTime();
    target.execute(
        "CREATE TABLE %s AS SELECT * FROM %s.%s.orders"
            .formatted(COPY, TrinoProcess.ICEBERG, Stele.DATABASE));
    return Timings.millisSince(start);
  }

  /** Loads with servers of its own, so that the first query finds both sides cold. */
  private void prepare(Path folder) throws SQLException, IOException {
    Path loadedSchema = folder.resolve("schema");
    String schema = TableDefinition.all().toString();
    if (reuse && Files.exists(loadedSchema) && Files.readString(loadedSchema).equals(schema)) {
      return;
    }
    TpchData data = options.data();
    System.err.println("Loading both catalogs in " + folder);
    Folders.delete(folder);
    try (Stele server = Stele.connect(options.startServer(folder.resolve("stele")));
        TrinoProcess trino = TrinoProcess.start(folder, server.server().address(), trinoOptions);
        TrinoCatalog iceberg = TrinoCatalog.open(trino, TrinoProcess.ICEBERG)) {
      iceberg.execute("CREATE SCHEMA " + Stele.DATABASE);
      for (TableDefinition table : TableDefinition.all()) {
        server.create(table);
        server.load(table, data);
        iceberg.execute(
            "CREATE TABLE %s WITH (sorted_by = ARRAY['%s']) AS SELECT * FROM %s.%s.%1$s"
                .formatted(
                    table.name(),
                    table.sortKey().replace(", ", "', '"),
                    TrinoProcess.STELE,
                    Stele.DATABASE));
      }
    }
    Files.writeString(loadedSchema, schema);
  }
}
