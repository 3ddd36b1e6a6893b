package dev.stele.benchmarks;

import dev.stele.benchmarks.spark.SparkProcess;
import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.benchmarks.tpch.TpchQueries;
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
    name = "spark",
    description = "Times TPC-H, a full scan and a CTAS in one Spark, on Stele and on Iceberg.",
    sortOptions = false)
final class SparkBenchmark implements Callable<Integer> {
  private static final String NAME = "spark";

  @Mixin EngineSuite suite = new EngineSuite();

  @Option(names = "--spark-jvm", paramLabel = "OPTION", description = "An option for Spark's JVM.")
  List<String> sparkOptions = new ArrayList<>();

  @Override
  public Integer call() throws SQLException, IOException {
    Path folder = suite.prepare(NAME, this::loadIceberg);
    TpchQueries texts = suite.texts();
    try (Stele server = suite.startServer(folder);
        SparkProcess spark = start(server)) {
      SparkCatalog extended = SparkCatalog.open(spark, SparkProcess.STELE, true);
      SparkCatalog plain = SparkCatalog.open(spark, SparkProcess.STELE, false);
      SparkCatalog iceberg = SparkCatalog.open(spark, EngineCatalog.ICEBERG, false);
      Measurement times =
          Measurement.take(
              suite.options,
              EngineSuite.WARM_UP_PATIENCE,
              steleFirst -> run(texts, List.of(extended, plain), iceberg, steleFirst));
      int count = suite.numbers().size();
      Report without = suite.report(times.tasks(count, 2 * count));
      suite.options.headline(
          "Spark, TPC-H, with the extension", times.tasks(0, count).geometricMean());
      suite.options.headline(
          "Spark, TPC-H, without it", times.tasks(count, 2 * count).geometricMean());
      suite.addBulkWork("Spark", without, plain, iceberg);
      System.out.printf(
          "Stele against Iceberg in Spark %s: %s.%n%nWith SteleExtensions:%n%n",
          plain.version(), suite.options.describe());
      suite.report(times.tasks(0, count)).print();
      System.out.printf("%nWithout:%n%n");
      without.print();
      System.out.printf(
          "%nEvery answer matched Iceberg's. %s%n",
          PeakMemory.describe(server, "Spark", spark.pid()));
    }
    return 0;
  }

  /** The times of every query in the first of Stele's sessions, and then in the second. */
  private List<Timings> run(
      TpchQueries texts, List<SparkCatalog> sessions, SparkCatalog iceberg, boolean steleFirst)
      throws SQLException {
    List<Timings> first = new ArrayList<>();
    List<Timings> second = new ArrayList<>();
    for (int number : suite.numbers()) {
      String sql = texts.draw(number);
      Answer early = steleFirst ? null : iceberg.query(sql);
      List<Answer> answers = List.of(sessions.get(0).query(sql), sessions.get(1).query(sql));
      Answer expected = early != null ? early : iceberg.query(sql);
      for (Answer answer : answers) {
        AnswerCheck.verify(sql, answer, expected, iceberg);
      }
      first.add(new Timings(answers.get(0).millis(), expected.millis()));
      second.add(new Timings(answers.get(1).millis(), expected.millis()));
    }
    first.addAll(second);
    return first;
  }

  private SparkProcess start(Stele server) throws IOException {
    return SparkProcess.start(suite.options.folder(NAME), server.server().address(), sparkOptions);
  }

  private void loadIceberg(Stele server) throws SQLException, IOException {
    try (SparkProcess spark = start(server)) {
      SparkCatalog stele = SparkCatalog.open(spark, SparkProcess.STELE, false);
      for (TableDefinition table : TableDefinition.all()) {
        stele.execute(
            "CREATE TABLE %s.%s.%s AS SELECT * FROM %3$s ORDER BY %4$s"
                .formatted(EngineCatalog.ICEBERG, Stele.DATABASE, table.name(), table.sortKey()));
      }
    }
  }
}
