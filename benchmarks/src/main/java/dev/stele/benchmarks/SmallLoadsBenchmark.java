package dev.stele.benchmarks;

import dev.stele.testing.Folders;
import dev.stele.testing.StreamLoadConnection;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "small-loads",
    description = "Compares a table that took 10,000 small loads with the same rows loaded once.",
    sortOptions = false)
final class SmallLoadsBenchmark implements Callable<Integer> {
  private static final int LOADS_PER_SCALE = 10_000;
  private static final int CLIENTS = 8;
  private static final int STAGES = 4;
  private static final int WARM_UP_PATIENCE = 10;
  private static final Duration POLL = Duration.ofMillis(100);

  /** Longer than the server waits before it takes a tablet to be quiet. */
  private static final Duration STILL = Duration.ofSeconds(6);

  private static final Map<String, String> SCANS =
      Map.of(
          "all columns",
          "SELECT count(*), max(happened), sum(visitor), max(kind), sum(amount), sum(length(url))"
              + " FROM events",
          "filter and group",
          "SELECT kind, count(*), sum(amount) FROM events WHERE amount < 100 GROUP BY kind"
              + " ORDER BY kind");

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Override
  public Integer call() throws SQLException, IOException, InterruptedException {
    int loads = Math.max(STAGES, (int) (options.scale.doubleValue() * LOADS_PER_SCALE));
    Path folder = options.folder("small-loads");
    Folders.delete(folder);
    try (Stele many = Stele.connect(options.startServer(folder.resolve("many")));
        Stele once = Stele.connect(options.startServer(folder.resolve("once")))) {
      System.out.printf(
          "%d loads of %d rows from %d clients: %s.%n%n",
          loads, EventRows.ROWS_PER_LOAD, CLIENTS, options.describe());
      loadOnce(once, loads);
      settle(once);
      loadInStages(many, loads);
      System.out.printf("The data folder settled %.1f s after the last load.%n%n", settle(many));
      compare(many, once);
    }
    Folders.delete(folder);
    return 0;
  }

  private static void loadOnce(Stele stele, int loads) throws SQLException, IOException {
    stele.execute(EventRows.CREATE_TABLE);
    try (StreamLoadConnection load = stele.beginLoad(EventRows.TABLE, Map.of())) {
      for (int i = 0; i < loads; i++) {
        load.send(EventRows.of(i).getBytes(StandardCharsets.UTF_8));
      }
      Stele.finish(load, EventRows.TABLE);
    }
  }

  /** The rate of each stage shows whether a load costs more for those before it. */
  private static void loadInStages(Stele stele, int loads) throws SQLException {
    stele.execute(EventRows.CREATE_TABLE);
    for (int stage = 0; stage < STAGES; stage++) {
      int from = loads * stage / STAGES;
      int to = loads * (stage + 1) / STAGES;
      List<String> bodies = IntStream.range(from, to).mapToObj(EventRows::of).toList();
      Clients.Times times =
          Clients.run(CLIENTS, to - from, i -> stele.load(EventRows.TABLE, bodies.get(i)));
      System.out.printf("Loads %d to %d: %.0f a second.%n", from + 1, to, times.perSecond());
    }
  }

  /** Waits until the folder's size stays the same, and returns the seconds to its last change. */
  private static double settle(Stele stele) throws InterruptedException {
    long start = System.nanoTime();
    long changed = start;
    long size = bytes(stele);
    while (System.nanoTime() - changed < STILL.toNanos()) {
      Thread.sleep(POLL);
      long now = bytes(stele);
      changed = now == size ? changed : System.nanoTime();
      size = now;
    }
    return (changed - start) / 1e9;
  }

  private void compare(Stele many, Stele once) throws SQLException, IOException {
    List<String> names = SCANS.keySet().stream().sorted().toList();
    List<String> scans = names.stream().map(SCANS::get).toList();
    Measurement times =
        Measurement.take(
            options,
            WARM_UP_PATIENCE,
            manyFirst -> {
              List<Timings> run = new ArrayList<>();
              for (String sql : scans) {
                Answer first = (manyFirst ? many : once).query(sql);
                Answer second = (manyFirst ? once : many).query(sql);
                if (!first.rows().equals(second.rows())) {
                  throw new IllegalStateException("The two tables answer differently: " + sql);
                }
                run.add(
                    manyFirst
                        ? new Timings(first.millis(), second.millis())
                        : new Timings(second.millis(), first.millis()));
              }
              return run;
            });
    Report report = new Report(List.of("", "Small loads", "Loaded once", "Ratio", "Goal"));
    for (int i = 0; i < names.size(); i++) {
      Timings scan = times.warm().get(i);
      report.add(row("Scan, " + names.get(i) + ", ms", scan.stele(), scan.peer(), "1.5"));
    }
    report.add(row("Data folder, MB", bytes(many) / 1e6, bytes(once) / 1e6, "1.3"));
    report.print();
  }

  private static List<String> row(String name, double many, double once, String goal) {
    return List.of(
        name, "%.1f".formatted(many), "%.1f".formatted(once), "%.2f".formatted(many / once), goal);
  }

  private static long bytes(Stele stele) {
    return Folders.bytes(stele.server().dataFolder());
  }
}
