package dev.stele.benchmarks;

import dev.stele.testing.Folders;
import dev.stele.testing.ServerProcess;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "soak",
    description =
        "Mixes queries, loads, cancels and dropped connections, and checks the answers and what the servers still hold.",
    sortOptions = false)
final class Soak implements Callable<Integer> {
  private static final int ROWS_AT_SCALE_ONE = 2_000_000;
  private static final int ROWS_PER_ACCOUNT = 16;

  /** Idle threads go after a minute. */
  private static final Duration SETTLING = Duration.ofMinutes(3);

  /** For caches of fixed size, and for pools that start their threads at first use. */
  private static final Footprint ALLOWANCE =
      new Footprint(64, 8 + 4L * Runtime.getRuntime().availableProcessors(), 32, 2);

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Option(names = "--minutes", paramLabel = "N", description = "How long it runs. Default: 20.")
  double minutes = 20;

  @Option(names = "--clients", paramLabel = "N", description = "Connections. Default: 200.")
  int clients = 200;

  @Option(names = "--nodes", paramLabel = "N", description = "Servers. Default: 1.")
  int nodes = 1;

  private final Map<SoakClient.Action, Queue<Double>> millis = new ConcurrentSkipListMap<>();

  @Override
  public Integer call() throws SQLException, IOException {
    if (clients < 1 || options.scale.compareTo(BigDecimal.ONE) < 0) {
      throw new IllegalArgumentException("The soak needs a client, and a scale of at least 1");
    }
    ReadingsTable readings = new ReadingsTable(options.scaled(ROWS_AT_SCALE_ONE));
    PointTable accounts = new PointTable(readings.rows() / ROWS_PER_ACCOUNT);
    Path folder = options.folder("soak");
    Folders.delete(folder);
    boolean returned;
    try (Stele stele = Stele.connect(options.startNodes(folder.resolve("stele"), nodes))) {
      readings.load(stele);
      accounts.load(stele, accounts.write(folder.resolve("accounts.csv")));
      run(stele, readings, accounts, 1, Duration.ZERO);
      stele.nodes().awaitIdle();
      List<Footprint> before = footprints(stele);
      millis.clear();
      run(stele, readings, accounts, clients, Duration.ofMillis((long) (minutes * 60_000)));
      System.out.printf(
          "%d clients for %s minutes, and every answer was right.%n%n", clients, minutes);
      printActions();
      returned = settle(stele, before);
    }
    Folders.delete(folder);
    return returned ? 0 : 1;
  }

  /**
   * The first client begins with every action once. The table that they load is dropped at the end.
   */
  private void run(
      Stele stele, ReadingsTable readings, PointTable accounts, int count, Duration time)
      throws SQLException {
    stele.execute(SoakClient.LEDGER);
    long end = System.nanoTime() + time.toNanos();
    AtomicBoolean failed = new AtomicBoolean();
    Clients.run(
        count,
        count,
        id -> {
          try (SoakClient client = new SoakClient(id, stele, readings, accounts)) {
            Queue<SoakClient.Action> first =
                new ArrayDeque<>(id == 0 ? List.of(SoakClient.Action.values()) : List.of());
            while (!first.isEmpty() || (System.nanoTime() - end < 0 && !failed.get())) {
              SoakClient.Action action = first.isEmpty() ? SoakClient.Action.any() : first.remove();
              long start = System.nanoTime();
              client.perform(action);
              millis
                  .computeIfAbsent(action, _ -> new ConcurrentLinkedQueue<>())
                  .add(Timings.millisSince(start));
            }
            client.perform(SoakClient.Action.COUNT_OWN_ROWS);
          } catch (SQLException | IOException | RuntimeException e) {
            failed.set(true);
            throw new IllegalStateException("Client " + id + " failed: " + e, e);
          }
        });
    stele.execute("DROP TABLE ledger FORCE");
  }

  private void printActions() {
    Report report = new Report(List.of("Action", "Times", "Median ms", "Worst ms"));
    millis.forEach(
        (action, all) -> {
          Clients.Times times = Clients.Times.of(List.copyOf(all));
          report.add(
              List.of(
                  action.name(),
                  "%,d".formatted(all.size()),
                  "%,.0f".formatted(times.quantile(0.5)),
                  "%,.0f".formatted(times.quantile(1))));
        });
    report.print();
  }

  /** Returns whether the servers came back to their baseline in time. */
  private static boolean settle(Stele stele, List<Footprint> before)
      throws SQLException, IOException {
    long end = System.nanoTime() + SETTLING.toNanos();
    List<Footprint> after;
    int running;
    boolean returned;
    do {
      Nodes.pause(Duration.ofSeconds(10));
      after = footprints(stele);
      running = stele.query("SHOW PROCESSLIST").rows().size();
      returned = running == 0;
      for (int i = 0; i < before.size(); i++) {
        returned &= after.get(i).isWithin(before.get(i), ALLOWANCE);
      }
    } while (!returned && System.nanoTime() - end < 0);
    Report report =
        new Report(List.of("", "Live heap MB", "Threads", "Descriptors", "Segment files"));
    for (int i = 0; i < before.size(); i++) {
      report.add(before.get(i).cells("Node " + (i + 1) + ", before"));
      report.add(after.get(i).cells("Node " + (i + 1) + ", after"));
    }
    report.add(ALLOWANCE.cells("Growth allowed"));
    System.out.println();
    report.print();
    System.out.printf(
        "%n%d statements still run. The servers %s to their baseline.%n",
        running, returned ? "returned" : "DID NOT RETURN");
    if (!returned) {
      Footprint.liveClasses(stele.server()).stream().limit(20).forEach(System.out::println);
    }
    return returned;
  }

  private static List<Footprint> footprints(Stele stele) throws IOException {
    List<Footprint> footprints = new ArrayList<>();
    for (ServerProcess server : stele.nodes().servers()) {
      footprints.add(Footprint.of(server));
    }
    return footprints;
  }
}
