package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.DataSet;
import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.benchmarks.tpch.TpchQueries;
import dev.stele.testing.Folders;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "plan-cache",
    description = "Times short queries that repeat, with the plan cache on and off.",
    sortOptions = false)
final class PlanCacheBenchmark implements Callable<Integer> {
  /** The TPC-H scale at {@code --scale 1}, which leaves the queries about a millisecond long. */
  private static final BigDecimal SHARE = new BigDecimal("0.01");

  private static final int PASSES_PER_RUN = 10;
  private static final int WARM_UP_PATIENCE = 4;

  /** Every query reads one of these. */
  private static final List<String> LOADED = List.of("nation", "part", "orders", "lineitem");

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Override
  public Integer call() throws SQLException, IOException {
    options.scale = options.scale.multiply(SHARE);
    DataSet data = options.data();
    Path folder = options.folder("plan-cache");
    Folders.delete(folder);
    TpchQueries texts = new TpchQueries(options.scale.doubleValue(), 1);
    List<String> fixed = IntStream.rangeClosed(1, TpchQueries.COUNT).mapToObj(texts::draw).toList();
    try (Stele stele = Stele.connect(options.startServer(folder));
        SqlSession cached = new SqlSession.Plain(stele.connectAgain())) {
      for (TableDefinition table : data.tables()) {
        stele.create(table);
        stele.load(table, data);
      }
      cached.execute("SET enable_plan_cache = true");
      int[] drawn = {0};
      // The comment keeps a text from recurring where a query has few possible parameters.
      IntFunction<String> varied = number -> "/* " + drawn[0]++ + " */ " + texts.draw(number);
      IntFunction<String> repeated = number -> fixed.get(number - 1);
      Measurement times =
          Measurement.take(
              options,
              WARM_UP_PATIENCE,
              cachedFirst ->
                  List.of(
                      run(repeated, false, cached, stele, cachedFirst),
                      run(repeated, true, cached, stele, cachedFirst),
                      run(varied, false, cached, stele, cachedFirst)));
      System.out.printf("The geometric mean of TPC-H's queries: %s.%n%n", options.describe());
      print(times.warm());
    }
    return 0;
  }

  /** The geometric mean of some passes over the queries. The peer's is that without the cache. */
  private static Timings run(
      IntFunction<String> queries,
      boolean loads,
      SqlSession cached,
      Stele plain,
      boolean cachedFirst)
      throws SQLException {
    List<Timings> times = new ArrayList<>();
    for (int pass = 0; pass < PASSES_PER_RUN; pass++) {
      if (loads) {
        for (String table : LOADED) {
          plain.execute("INSERT INTO %s SELECT * FROM %s LIMIT 1".formatted(table, table));
        }
      }
      for (int number = 1; number <= TpchQueries.COUNT; number++) {
        times.add(QuerySuite.compare(queries.apply(number), cached, plain, cachedFirst));
      }
    }
    return Timings.geometricMean(times);
  }

  private static void print(List<Timings> times) {
    List<String> names = List.of("The same text", "The same text, after a load", "New constants");
    Report report = new Report(List.of("", "Cache on ms", "Cache off ms", "Ratio"));
    for (int i = 0; i < names.size(); i++) {
      Timings each = times.get(i);
      report.add(
          List.of(
              names.get(i),
              "%.2f".formatted(each.stele()),
              "%.2f".formatted(each.peer()),
              "%.2f".formatted(each.peer() / each.stele())));
    }
    report.print();
    System.out.printf("%nEvery answer was the same with the cache as without.%n");
  }
}
