package dev.stele.benchmarks;

import dev.stele.benchmarks.tpch.DataSet;
import dev.stele.benchmarks.tpch.TableDefinition;
import dev.stele.testing.Folders;
import dev.stele.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Times numbered queries on Stele and DuckDB in turns, and checks every answer. */
abstract class QuerySuite implements Callable<Integer> {
  private static final int WARM_UP_PATIENCE = 4;

  /** A statement to time, whose text may differ from run to run. */
  record Task(String name, Supplier<String> text) {}

  private final String title;
  private final String folderName;
  private final int queryCount;

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  @Option(names = "--queries", split = ",", paramLabel = "N", description = "Default: all.")
  List<Integer> queries = new ArrayList<>();

  @Option(names = "--reuse", description = "Keeps the databases of the last run with this schema.")
  boolean reuse;

  @Option(names = "--nodes", paramLabel = "N", description = "Server processes. Default: 1.")
  int nodes = 1;

  @Option(
      names = "--duckdb-memory",
      paramLabel = "SIZE",
      description = "DuckDB's memory_limit, such as 3GB. Default: its own, 80%% of the machine's.")
  @Nullable String duckDbMemory;

  QuerySuite(String title, String folderName, int queryCount) {
    this.title = title;
    this.folderName = folderName;
    this.queryCount = queryCount;
  }

  /** The CSV files, generated. */
  abstract DataSet data();

  abstract List<Task> tasks(List<Integer> numbers);

  /** How DuckDB is asked for an answer. */
  AnswerCheck.Peer peer(DuckDb duckDb) throws SQLException {
    return duckDb;
  }

  /** Whatever a suite measures after its queries, on the same databases. */
  void timeMore(List<Task> tasks, Stele stele, DuckDb duckDb) throws SQLException {}

  @Override
  public Integer call() throws SQLException, IOException {
    List<Integer> numbers =
        queries.isEmpty() ? IntStream.rangeClosed(1, queryCount).boxed().toList() : queries;
    Path folder = options.folder(folderName);
    if (reuse && nodes != 1) {
      throw new IllegalArgumentException("--reuse works only with one node");
    }
    if (numbers.stream().anyMatch(number -> number < 1 || number > queryCount)) {
      throw new IllegalArgumentException("--queries takes numbers from 1 to " + queryCount);
    }
    List<Task> tasks = tasks(numbers);
    try (Stele stele = nodes == 1 ? loadedServer(folder) : loadedCluster(folder);
        DuckDb duckDb = openDuckDb(folder)) {
      AnswerCheck.Peer peer = peer(duckDb);
      PeakMemory memory = PeakMemory.watch();
      Measurement times =
          Measurement.take(
              options,
              WARM_UP_PATIENCE,
              steleFirst -> {
                List<Timings> run = new ArrayList<>();
                for (Task task : tasks) {
                  run.add(compare(task.text().get(), stele, peer, steleFirst));
                }
                return run;
              });
      System.out.printf(
          "%s on %s against %s: %s.%n%n",
          title, nodes == 1 ? "one node" : nodes + " nodes", duckDb.version(), options.describe());
      print(tasks, times);
      options.headline(title + options.atScale() + ", against DuckDB", times.geometricMean());
      timeMore(tasks, stele, duckDb);
      System.out.printf("%nEvery answer matched DuckDB's. %s%n", memory.describe(stele));
    }
    return 0;
  }

  /** Runs a query on both sides, and fails unless their answers agree. */
  static Timings compare(
      String sql, AnswerCheck.Peer stele, AnswerCheck.Peer peer, boolean steleFirst)
      throws SQLException {
    Answer first = (steleFirst ? stele : peer).query(sql);
    Answer second = (steleFirst ? peer : stele).query(sql);
    Answer actual = steleFirst ? first : second;
    Answer expected = steleFirst ? second : first;
    AnswerCheck.verify(sql, actual, expected, peer);
    return new Timings(actual.millis(), expected.millis());
  }

  static void loadBoth(Stele stele, DuckDb duckDb, DataSet data) throws SQLException, IOException {
    for (TableDefinition table : data.tables()) {
      stele.create(table);
      stele.load(table, data);
      duckDb.create(table);
      duckDb.loadSorted(table, data);
    }
  }

  private DuckDb openDuckDb(Path folder) throws SQLException, IOException {
    return DuckDb.open(
        folder.resolve("duckdb"),
        duckDbMemory == null ? Map.of() : Map.of("memory_limit", duckDbMemory));
  }

  private Stele loadedServer(Path folder) throws SQLException, IOException {
    DataSet data = data();
    prepare(folder, data);
    long launch = System.nanoTime();
    Stele stele = Stele.connect(options.startServer(folder.resolve("stele")));
    stele.query("SELECT count(*) FROM " + data.tables().getLast().name());
    System.out.printf(
        "Stele answered its first query %.2f s after its launch.%n",
        Timings.millisSince(launch) / 1e3);
    return stele;
  }

  /** Restarts each node once the replicas are in place, so that the first query finds it cold. */
  private Stele loadedCluster(Path folder) throws SQLException, IOException {
    DataSet data = data();
    System.err.println("Loading both databases in " + folder);
    Folders.delete(folder);
    Stele stele = Stele.connect(options.startNodes(folder.resolve("stele"), nodes));
    try (DuckDb duckDb = openDuckDb(folder)) {
      loadBoth(stele, duckDb, data);
      for (TableDefinition table : data.tables()) {
        Nodes.awaitReplicas(stele, table.name());
      }
      stele.nodes().servers().forEach(ServerProcess::restart);
      stele.nodes().awaitIdle();
      return stele;
    } catch (SQLException | IOException | RuntimeException e) {
      stele.close();
      throw e;
    }
  }

  /** Loads with a server of its own, so that the first query finds both sides cold. */
  private void prepare(Path folder, DataSet data) throws SQLException, IOException {
    Path loadedSchema = folder.resolve("schema");
    String schema = data.tables().toString();
    if (reuse && Files.exists(loadedSchema) && Files.readString(loadedSchema).equals(schema)) {
      return;
    }
    System.err.println("Loading both databases in " + folder);
    Folders.delete(folder);
    try (Stele stele = Stele.connect(options.startServer(folder.resolve("stele")));
        DuckDb duckDb = openDuckDb(folder)) {
      loadBoth(stele, duckDb, data);
    }
    Files.writeString(loadedSchema, schema);
  }

  private static void print(List<Task> tasks, Measurement times) {
    Report report = new Report(Measurement.headings("DuckDB"));
    for (int i = 0; i < tasks.size(); i++) {
      report.add(times.cells(i, tasks.get(i).name()));
    }
    report.add(times.geometricMean().cells(0, "Geomean"));
    report.add(times.total().cells(0, "Total"));
    report.print();
  }
}
