package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.benchmarks.tpch.TpchData;
import dev.stele.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "replication",
    description = "Compares the CPU that three nodes spend on loads with three replicas and one.",
    sortOptions = false)
final class ReplicationBenchmark implements Callable<Integer> {
  private static final int NODES = 3;
  private static final int SMALL_LOADS_PER_SCALE = 1_000;
  private static final int CLIENTS = 8;
  private static final int WARM_UP_PATIENCE = 2;
  private static final TableDefinition LINEITEM = TableDefinition.named("lineitem");

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  /** One step of a measurement. */
  private interface Step {
    void run() throws SQLException, IOException;
  }

  /** Rows to load into a table, and the check that it then holds them. */
  private record Work(String table, String createStatement, Step load, Step verify) {}

  @Override
  public Integer call() throws SQLException, IOException {
    TpchData data = options.data();
    Path folder = options.folder("replication");
    Folders.delete(folder);
    int loads = Math.max(CLIENTS, (int) (options.scale.doubleValue() * SMALL_LOADS_PER_SCALE));
    try (Stele stele = Stele.connect(options.startNodes(folder.resolve("stele"), NODES));
        DuckDb duckDb = DuckDb.open(folder.resolve("duckdb"))) {
      Timings file = compare(stele, bigFile(stele, duckDb, data));
      Timings small = compare(stele, smallLoads(stele, loads));
      System.out.printf(
          "CPU seconds of %d servers together, until the replicas converge: %s.%n%n",
          NODES, options.describe());
      Report report = new Report(List.of("", "3 replicas", "1 replica", "Ratio", "Limit"));
      double megabytes = Files.size(data.file(LINEITEM.name())) / 1e6;
      report.add(row("One load of %.0f MB".formatted(megabytes), file));
      report.add(
          row("%d loads of %d rows, compacted".formatted(loads, EventRows.ROWS_PER_LOAD), small));
      report.print();
      System.out.printf("%nEvery table held the rows that it was sent.%n");
    }
    Folders.delete(folder);
    return 0;
  }

  private static Work bigFile(Stele stele, DuckDb duckDb, TpchData data) throws SQLException {
    duckDb.create(LINEITEM);
    duckDb.load(LINEITEM, data);
    return new Work(
        LINEITEM.name(),
        LINEITEM.createStatement(),
        () -> stele.load(LINEITEM, data),
        () -> QuerySuite.compare(LoadBenchmark.summary(LINEITEM, data), stele, duckDb, true));
  }

  /** They end with a full compaction, so that neither side leaves work for later. */
  private static Work smallLoads(Stele stele, int count) {
    List<String> loads = IntStream.range(0, count).mapToObj(EventRows::of).toList();
    return new Work(
        EventRows.TABLE,
        EventRows.CREATE_TABLE,
        () -> {
          var _ = Clients.run(CLIENTS, count, i -> stele.load(EventRows.TABLE, loads.get(i)));
          stele.execute("ADMIN COMPACT TABLE " + EventRows.TABLE);
        },
        () -> EventRows.verify(stele, loads));
  }

  private Timings compare(Stele stele, Work work) throws SQLException, IOException {
    Measurement.Run run =
        threeFirst -> {
          double first = cpuMillis(stele, work, threeFirst ? NODES : 1);
          double second = cpuMillis(stele, work, threeFirst ? 1 : NODES);
          return List.of(Timings.inTurn(threeFirst, first, second));
        };
    return Measurement.take(options, WARM_UP_PATIENCE, run).warm().getFirst();
  }

  private static double cpuMillis(Stele stele, Work work, int replicas)
      throws SQLException, IOException {
    stele.execute(work.createStatement() + " PROPERTIES ('replication_num' = " + replicas + ")");
    stele.nodes().awaitIdle();
    double before = stele.nodes().cpuMillis();
    work.load().run();
    Nodes.awaitReplicas(stele, work.table());
    double spent = stele.nodes().cpuMillis() - before;
    work.verify().run();
    stele.execute("DROP TABLE " + work.table() + " FORCE");
    return spent;
  }

  private static List<String> row(String name, Timings cpu) {
    return List.of(
        name,
        "%.2f".formatted(cpu.stele() / 1e3),
        "%.2f".formatted(cpu.peer() / 1e3),
        "%.2f".formatted(cpu.stele() / cpu.peer()),
        "1.5");
  }
}
