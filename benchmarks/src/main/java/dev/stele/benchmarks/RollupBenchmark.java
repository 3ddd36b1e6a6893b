package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.benchmarks.tpch.TpchData;
import dev.stele.benchmarks.tpch.TpchQueries;
import dev.stele.testing.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "rollup",
    description = "Times roll-ups and a load of lineitem, with a materialized view and without.",
    sortOptions = false)
final class RollupBenchmark implements Callable<Integer> {
  private static final TableDefinition TABLE = TableDefinition.named("lineitem");
  private static final int WARM_UP_PATIENCE = 2;

  /** A run is the median of so many, since one is too short to time or to warm the planner. */
  private static final int QUERIES_PER_RUN = 25;

  private static final String VIEW =
      """
      CREATE MATERIALIZED VIEW daily AS
      SELECT l_shipdate, l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice),
        sum(l_discount), sum(l_extendedprice * (1 - l_discount)),
        sum(l_extendedprice * (1 - l_discount) * (1 + l_tax))
      FROM lineitem GROUP BY l_shipdate, l_returnflag, l_linestatus
      """;

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Override
  public Integer call() throws SQLException, IOException {
    TpchData data = options.data();
    Path folder = options.folder("rollup");
    Folders.delete(folder);
    Report report = new Report(List.of("", "With ms", "Without ms", "Ratio"));
    try (Stele stele = Stele.connect(options.startServer(folder))) {
      Measurement loads =
          Measurement.take(options, WARM_UP_PATIENCE, first -> loads(stele, data, first));
      var _ = load(stele, data, false);
      long start = System.nanoTime();
      stele.execute(VIEW);
      double buildMillis = Timings.millisSince(start);

      TpchQueries texts = new TpchQueries(options.scale.doubleValue(), 1);
      Random random = new Random(1);
      Supplier<String> monthly = () -> monthly(random);
      Measurement queries =
          Measurement.take(
              options,
              WARM_UP_PATIENCE,
              first ->
                  List.of(query(stele, () -> texts.draw(1), first), query(stele, monthly, first)));

      report.add(queries.warm().get(0).cells("TPC-H Q1"));
      report.add(queries.warm().get(1).cells("Revenue by month"));
      report.add(loads.warm().getFirst().cells("Load"));
      System.out.printf("A materialized view of lineitem: %s.%n%n", options.describe());
      report.print();
      System.out.printf(
          "%nEvery answer was the same both ways. Building the view from stored rows took %.1f s.%n",
          buildMillis / 1000);
    }
    Folders.delete(folder);
    return 0;
  }

  private static String monthly(Random random) {
    return """
      SELECT date_trunc(l_shipdate, 'month') AS month, count(*) AS items,
        sum(l_extendedprice * (1 - l_discount)) AS revenue, avg(l_quantity) AS quantity
      FROM lineitem WHERE l_shipdate >= '%s' GROUP BY month ORDER BY month
      """
        .formatted(LocalDate.of(1992, 1, 1).plusDays(random.nextInt(365)));
  }

  private static List<Timings> loads(Stele stele, TpchData data, boolean withFirst)
      throws SQLException, IOException {
    double first = load(stele, data, withFirst);
    double second = load(stele, data, !withFirst);
    return List.of(Timings.inTurn(withFirst, first, second));
  }

  private static double load(Stele stele, TpchData data, boolean withView)
      throws SQLException, IOException {
    stele.create(TABLE);
    if (withView) {
      stele.execute(VIEW);
    }
    long start = System.nanoTime();
    stele.load(TABLE, data);
    return Timings.millisSince(start);
  }

  private static Timings query(Stele stele, Supplier<String> texts, boolean withFirst)
      throws SQLException {
    AnswerCheck.Peer without =
        sql -> stele.query("/*+ enable_materialized_views = false */ " + sql);
    List<Timings> times = new ArrayList<>();
    for (int i = 0; i < QUERIES_PER_RUN; i++) {
      times.add(QuerySuite.compare(texts.get(), stele, without, withFirst));
    }
    return Timings.median(times);
  }
}
