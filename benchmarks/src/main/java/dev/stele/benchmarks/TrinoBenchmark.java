package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.TpchQueries;
import dev.stele.benchmarks.trino.TrinoProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "trino",
    description = "Times TPC-H, a full scan and a CTAS in one Trino, on Stele and on Iceberg.",
    sortOptions = false)
final class TrinoBenchmark implements Callable<Integer> {
  private static final String NAME = "trino";

  @Mixin EngineSuite suite = new EngineSuite();

  @Option(names = "--trino-jvm", paramLabel = "OPTION", description = "An option for Trino's JVM.")
  List<String> trinoOptions = new ArrayList<>();

  @Override
  public Integer call() throws SQLException, IOException {
    Path folder = suite.prepare(NAME, this::loadIceberg);
    TpchQueries texts = suite.texts();
    try (Stele server = suite.startServer(folder);
        TrinoProcess trino = start(server);
        TrinoCatalog stele = TrinoCatalog.open(trino, TrinoProcess.STELE);
        TrinoCatalog iceberg = TrinoCatalog.open(trino, TrinoProcess.ICEBERG)) {
      Measurement times =
          Measurement.take(
              suite.options,
              EngineSuite.WARM_UP_PATIENCE,
              steleFirst -> {
                List<Timings> run = new ArrayList<>();
                for (int number : suite.numbers()) {
                  run.add(QuerySuite.compare(texts.draw(number), stele, iceberg, steleFirst));
                }
                return run;
              });
      Report report = suite.report(times);
      suite.options.headline("Trino, TPC-H, against Iceberg", times.geometricMean());
      suite.addBulkWork("Trino", report, stele, iceberg);
      System.out.printf(
          "Stele against Iceberg in Trino %s: %s.%n%n", stele.version(), suite.options.describe());
      report.print();
      System.out.printf(
          "%nEvery answer matched Iceberg's. %s%n",
          PeakMemory.describe(server, "Trino", trino.pid()));
    }
    return 0;
  }

  private TrinoProcess start(Stele server) throws IOException {
    return TrinoProcess.start(
        suite.options.folder(NAME), server.server().address(), trinoOptions, false);
  }

  private void loadIceberg(Stele server) throws SQLException, IOException {
    try (TrinoProcess trino = start(server);
        TrinoCatalog iceberg = TrinoCatalog.open(trino, TrinoProcess.ICEBERG)) {
      iceberg.copyTablesFromStele();
    }
  }
}
