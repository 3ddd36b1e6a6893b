package dev.stele.benchmarks;

import dev.stele.testing.Folders;
import dev.stele.testing.StreamLoadConnection;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "upsert",
    description =
        "Times scans of an upserted table against a duplicate table, and an upsert at two table"
            + " sizes. Scale 1 is 10 million rows.",
    sortOptions = false)
final class UpsertBenchmark implements Callable<Integer> {
  private static final int ROWS_PER_SCALE = 10_000_000;
  private static final int WARM_UP_RUNS = 30;
  private static final int FIRST_LOAD_WARM_UP_RUNS = 1;

  /** Work of a few milliseconds is timed this often for each run, as five timings are too few. */
  private static final int SHORT_REPEATS = 20;

  private static final String SUMMARY = "SELECT count(*), sum(id), sum(amount) FROM ";

  private record Scan(String name, String sql) {}

  private static final List<Scan> SCANS =
      List.of(
          new Scan("sum", "SELECT count(*), sum(amount), sum(price) FROM %s"),
          new Scan("filter", "SELECT count(*), sum(price) FROM %s WHERE amount < 100"),
          new Scan("group", "SELECT city, sum(amount) FROM %s GROUP BY city ORDER BY city"));

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Option(names = "--rows", paramLabel = "N", description = "Rows in an upsert. Default: 1000.")
  int upsertRows = 1000;

  private final SplittableRandom random = new SplittableRandom(1);

  /** Does one side's work once, and returns the milliseconds that the part which counts took. */
  private interface Work {
    double time() throws SQLException, IOException;
  }

  @Override
  public Integer call() throws SQLException, IOException {
    int rows = (int) (options.scale.doubleValue() * ROWS_PER_SCALE);
    if (options.runs < 1 || upsertRows < 1 || rows / 10 < upsertRows) {
      throw new IllegalArgumentException(
          "--runs and --rows must be at least 1, and --rows at most a tenth of the table");
    }
    Path folder = options.folder("upsert");
    Folders.delete(folder);
    Files.createDirectories(folder);
    try (Stele stele = Stele.connect(options.startServer(folder.resolve("stele")))) {
      System.out.printf("%,d rows: %s.%n%n", rows, options.describe());
      measureScans(stele, folder.resolve("rows.csv"), rows);
      measureUpserts(stele, folder.resolve("rows.csv"), rows);
    }
    Folders.delete(folder);
    return 0;
  }

  private void measureScans(Stele stele, Path file, int rows) throws SQLException, IOException {
    Report report = new Report(List.of("", "Unique ms", "Duplicate ms", "Unique / duplicate"));
    int[] amounts = random.ints(rows, 0, 1000).toArray();
    int[] ids = someOf(rows, rows);
    write(file, ids, amounts);
    report.add(
        compare(
            "first load",
            FIRST_LOAD_WARM_UP_RUNS,
            1,
            () -> fill(stele, "upserted", "UNIQUE", file),
            () -> fill(stele, "plain", "DUPLICATE", file)));
    upsert(stele, "upserted", file, amounts, rows / 5);
    write(file, ids, amounts);
    fill(stele, "plain", "DUPLICATE", file);
    for (Scan scan : SCANS) {
      String unique = scan.sql().formatted("upserted");
      String duplicate = scan.sql().formatted("plain");
      report.add(
          compare(
              scan.name() + ", 20% upserted",
              WARM_UP_RUNS,
              SHORT_REPEATS,
              () -> stele.query(unique).millis(),
              () -> stele.query(duplicate).millis()));
      if (!stele.query(unique).rows().equals(stele.query(duplicate).rows())) {
        throw new IllegalStateException("The two tables give different answers to " + unique);
      }
    }
    report.print();
    stele.execute("DROP TABLE upserted FORCE");
    stele.execute("DROP TABLE plain FORCE");
  }

  private void measureUpserts(Stele stele, Path file, int rows) throws SQLException, IOException {
    int[] large = seed(stele, "large", file, rows);
    int[] small = seed(stele, "small", file, rows / 10);
    Report report = new Report(List.of("", "Whole table ms", "A tenth ms", "Whole / tenth"));
    report.add(
        compare(
            "upsert of %,d random keys".formatted(upsertRows),
            WARM_UP_RUNS,
            SHORT_REPEATS,
            () -> upsert(stele, "large", file, large, upsertRows),
            () -> upsert(stele, "small", file, small, upsertRows)));
    check(stele, "large", large);
    check(stele, "small", small);
    System.out.println();
    report.print();
  }

  private List<String> compare(String name, int usualWarmUp, int repeats, Work first, Work second)
      throws SQLException, IOException {
    List<Timings> runs = new ArrayList<>();
    for (int run = -Objects.requireNonNullElse(options.warmUp, usualWarmUp);
        run < options.runs * repeats;
        run++) {
      boolean inOrder = run % 2 == 0;
      double earlier = (inOrder ? first : second).time();
      double later = (inOrder ? second : first).time();
      if (run >= 0) {
        runs.add(inOrder ? new Timings(earlier, later) : new Timings(later, earlier));
      }
    }
    Timings median = Timings.median(runs);
    return List.of(
        name,
        "%.1f".formatted(median.stele()),
        "%.1f".formatted(median.peer()),
        "%.2f".formatted(median.stele() / median.peer()));
  }

  /** Makes a unique table, and returns the amount of each id. */
  private int[] seed(Stele stele, String table, Path file, int rows)
      throws SQLException, IOException {
    int[] amounts = random.ints(rows, 0, 1000).toArray();
    write(file, someOf(rows, rows), amounts);
    fill(stele, table, "UNIQUE", file);
    return amounts;
  }

  /** Gives new amounts to some ids, in the table and in the array. */
  private double upsert(Stele stele, String table, Path file, int[] amounts, int count)
      throws IOException {
    int[] ids = someOf(amounts.length, count);
    for (int id : ids) {
      amounts[id] = random.nextInt(1000);
    }
    write(file, ids, amounts);
    return load(stele, table, file);
  }

  /** Distinct ids below a limit, in random order. */
  private int[] someOf(int limit, int count) {
    if (count <= limit / 10) {
      return random.ints(0, limit).distinct().limit(count).toArray();
    }
    int[] ids = new int[limit];
    for (int id = 0; id < limit; id++) {
      int other = random.nextInt(id + 1);
      ids[id] = ids[other];
      ids[other] = id;
    }
    return Arrays.copyOf(ids, count);
  }

  private static double fill(Stele stele, String table, String model, Path file)
      throws SQLException, IOException {
    stele.execute("DROP TABLE IF EXISTS " + table + " FORCE");
    stele.execute(
        """
        CREATE TABLE %s (id BIGINT NOT NULL, amount INT, price DECIMAL(12, 2), city VARCHAR(20))
        %s KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 8
        PROPERTIES ('disable_auto_compaction' = 'true')
        """
            .formatted(table, model));
    return load(stele, table, file);
  }

  private static double load(Stele stele, String table, Path file) throws IOException {
    long start = System.nanoTime();
    try (StreamLoadConnection load = stele.beginLoad(table, Map.of("column_separator", ","))) {
      load.send(file);
      Stele.finish(load, table);
    }
    return Timings.millisSince(start);
  }

  private static void write(Path file, int[] ids, int[] amounts) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int id : ids) {
        int amount = amounts[id];
        out.write(id + "," + amount + "," + (id ^ amount) % 9973 + ".25,city" + id % 50 + "\n");
      }
    }
  }

  private static void check(Stele stele, String table, int[] amounts) throws SQLException {
    long rows = amounts.length;
    List<Long> expected =
        List.of(rows, rows * (rows - 1) / 2, Arrays.stream(amounts).asLongStream().sum());
    Answer answer = stele.query(SUMMARY + table);
    if (!answer.rows().equals(List.of(expected))) {
      throw new IllegalStateException(
          "Expected %s from %s, but found %s".formatted(expected, table, answer.rows()));
    }
  }
}
