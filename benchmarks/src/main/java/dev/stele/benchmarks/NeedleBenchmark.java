package dev.stele.benchmarks;

import dev.stele.testing.Folders;
import dev.stele.testing.StreamLoadConnection;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "needle",
    description = "Times searches for rare words and ids, with indexes on and off.",
    sortOptions = false)
final class NeedleBenchmark implements Callable<Integer> {
  private static final long ROWS_AT_SCALE_ONE = 20_000_000;
  private static final int ROWS_PER_CHUNK = 20_000;

  /** A run has one search without indexes, and this many with them, as those are so short. */
  private static final int INDEXED_SEARCHES_PER_RUN = 500;

  /** Times fall for some 15,000 statements. A scan is warm much sooner, and some take seconds. */
  private static final int WARM_UP_SEARCHES = 15_000;

  private static final int WARM_UP_RUNS = 4;

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Option(names = "--seed", paramLabel = "N", description = "Draws the needles. Default: 1.")
  long seed = 1;

  /**
   * A kind of search. Each function takes the number of a line that it must find.
   *
   * @param indexed the predicate to run with indexes
   * @param scanned the one to run without
   */
  private record Search(
      String name,
      LongFunction<String> indexed,
      LongFunction<String> scanned,
      LongFunction<List<Long>> lines) {}

  @Override
  public Integer call() throws SQLException, IOException {
    options.check();
    LogRows logs = new LogRows(Math.round(options.scale.doubleValue() * ROWS_AT_SCALE_ONE));
    Path folder = options.folder("needle");
    Folders.delete(folder);
    Random random = new Random(seed);
    try (Stele stele = Stele.connect(options.startServer(folder))) {
      double loadMillis = load(stele, logs);
      Report report = new Report(List.of("", "Indexes on ms", "Indexes off ms", "Ratio"));
      for (Search search : searches(logs)) {
        List<Timings> runs = new ArrayList<>();
        int warmUp = Objects.requireNonNullElse(options.warmUp, WARM_UP_RUNS);
        System.err.println("Searching for: " + search.name());
        if (warmUp > 0) {
          var _ = searchIndexed(stele, logs, search, random, WARM_UP_SEARCHES);
        }
        for (int run = 0; run < warmUp + options.runs; run++) {
          runs.add(run(stele, logs, search, random));
        }
        Timings median = Timings.median(runs.subList(warmUp, runs.size()));
        report.add(
            List.of(
                search.name(),
                "%.2f".formatted(median.stele()),
                "%.1f".formatted(median.peer()),
                "%.1f".formatted(median.peer() / median.stele())));
      }
      System.out.printf("Needles in %,d log lines: %s.%n%n", logs.count(), options.describe());
      report.print();
      System.out.printf(
          "%nEvery answer was right. Generating, loading and indexing took %.1f s.%n",
          loadMillis / 1000);
    }
    return 0;
  }

  private static List<Search> searches(LogRows logs) {
    LongFunction<String> word = line -> "message MATCH_ANY '" + logs.order(line) + "'";
    LongFunction<String> like = line -> "message LIKE '%" + logs.order(line) + "%'";
    LongFunction<String> trace = line -> "trace_id = '" + logs.traceId(line) + "'";
    LongFunction<String> request = line -> "request_id = " + logs.requestId(line);
    return List.of(
        new Search("Text id, inverted index", trace, trace, List::of),
        new Search("BIGINT id, Bloom filter", request, request, List::of),
        new Search("Word, against LIKE", word, like, logs::linesOfOrder),
        new Search("Word", word, word, logs::linesOfOrder));
  }

  private static double load(Stele stele, LogRows logs) throws SQLException, IOException {
    System.err.printf("Loading %,d log lines%n", logs.count());
    stele.execute(LogRows.CREATE_TABLE);
    long start = System.nanoTime();
    try (StreamLoadConnection load = stele.beginLoad(LogRows.TABLE, Map.of())) {
      for (long from = 0; from < logs.count(); from += ROWS_PER_CHUNK) {
        load.send(logs.csv(from, Math.min(logs.count(), from + ROWS_PER_CHUNK)));
      }
      Stele.finish(load, LogRows.TABLE);
    }
    return Timings.millisSince(start);
  }

  /** The median time with indexes, and as the peer's the time without. */
  private static Timings run(Stele stele, LogRows logs, Search search, Random random)
      throws SQLException {
    stele.execute("SET enable_indexes = false");
    long line = random.nextLong(logs.count());
    double scanned = find(stele, logs, search.scanned().apply(line), search.lines().apply(line));
    return Timings.median(
        searchIndexed(stele, logs, search, random, INDEXED_SEARCHES_PER_RUN).stream()
            .map(indexed -> new Timings(indexed, scanned))
            .toList());
  }

  private static List<Double> searchIndexed(
      Stele stele, LogRows logs, Search search, Random random, int count) throws SQLException {
    stele.execute("SET enable_indexes = true");
    List<Double> millis = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long line = random.nextLong(logs.count());
      millis.add(find(stele, logs, search.indexed().apply(line), search.lines().apply(line)));
    }
    return millis;
  }

  private static double find(Stele stele, LogRows logs, String predicate, List<Long> lines)
      throws SQLException {
    String sql = "SELECT line, message FROM logs WHERE " + predicate;
    Answer answer = stele.query(sql);
    List<List<Object>> expected =
        lines.stream().map(line -> List.<Object>of(line, logs.message(line))).toList();
    List<List<@Nullable Object>> found = new ArrayList<>(answer.rows());
    found.sort(Comparator.comparing(row -> (Long) Objects.requireNonNull(row.getFirst())));
    if (!found.equals(expected)) {
      throw new IllegalStateException(
          "Expected %s, but found %s for:%n%s".formatted(expected, found, sql));
    }
    return answer.millis();
  }
}
