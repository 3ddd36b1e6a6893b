package dev.stele.server.fault;

import static dev.stele.history.Workers.await;

import dev.stele.api.table.TableName;
import dev.stele.client.SteleClient;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.history.History;
import dev.stele.history.Load;
import dev.stele.history.Load.Outcome;
import dev.stele.history.Table;
import dev.stele.history.Table.Model;
import dev.stele.history.Workers;
import dev.stele.server.fault.Writers.Style;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** The tables, and the writers and readers that run through all faults. */
record Workload(Clients clients, Writers writers, Workers workers) {
  static final Table PLAIN = new Table("plain", Model.DUPLICATE, 4, -1);
  static final Table TRUNCATED = new Table("truncated", Model.DUPLICATE, 2, -1);
  static final Table LONE = new Table("lone", Model.DUPLICATE, 1, 1);
  static final List<Table> MAJORITY =
      List.of(
          PLAIN,
          new Table("latest", Model.UNIQUE, 4, -1),
          new Table("summed", Model.AGGREGATE, 3, -1));
  static final List<Table> TABLES =
      List.of(
          PLAIN,
          MAJORITY.get(1),
          MAJORITY.get(2),
          new Table("hasty", Model.UNIQUE, 2, 1),
          LONE,
          TRUNCATED);

  private static final int WRITERS = 6;
  private static final int READERS = 3;
  private static final Duration WRITER_REST = Duration.ofMillis(250);
  private static final Duration READER_REST = Duration.ofMillis(200);

  /** Each as often as it should come. */
  private static final List<Style> STYLES =
      List.of(
          Style.ONE_SHOT,
          Style.ONE_SHOT,
          Style.ONE_SHOT,
          Style.ONE_SHOT,
          Style.INSERT,
          Style.TWO_PHASE,
          Style.TWO_PHASE,
          Style.MANY_WRITERS,
          Style.ABORTED,
          Style.ABANDONED);

  static <T> T any(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  static TableName name(Table table) {
    return TableName.internal(Table.DATABASE, table.name());
  }

  static Optional<TableState> find(Snapshot snapshot, Table table) {
    return snapshot.findTable(name(table));
  }

  History history() {
    return clients.history();
  }

  void createTables() {
    define("CREATE DATABASE IF NOT EXISTS " + Table.DATABASE);
    // Longer outages then set replicas moving.
    define("ADMIN SET FRONTEND CONFIG (\"backend_lost_after_seconds\" = \"2\")");
    TABLES.forEach(table -> define(table.definition()));
  }

  /** Runs a statement that is safe to repeat. */
  void define(String sql) {
    FaultyCluster.insist(
        "this has run: " + sql,
        () -> {
          clients.execute(sql);
          return sql;
        });
  }

  void start() {
    for (int i = 0; i < WRITERS; i++) {
      workers.start(
          "writer-" + i,
          WRITER_REST,
          random -> write(writers.begin(any(TABLES, random), random), random));
    }
    for (int i = 0; i < READERS; i++) {
      workers.start(
          "reader-" + i,
          READER_REST,
          random -> clients.read(any(TABLES, random), clients.anywhere(random), random));
    }
  }

  /** Writes in any style through any node. */
  Outcome write(Load load, Random random) {
    return writers.write(load, any(STYLES, random), clients.anywhere(random), random);
  }

  /** Loads new rows through these nodes until a load is acknowledged. */
  void load(Table table, List<Machine> via, Random random) {
    await(
        "a load into " + table.name() + " through " + via + " is acknowledged",
        () ->
            writers.write(writers.begin(table, random), Style.ONE_SHOT, via, random)
                == Outcome.ACKNOWLEDGED);
  }

  /** Waits until a further load and a further read have succeeded. */
  void awaitProgress() {
    int loads = history().acknowledged();
    int reads = history().answeredReads();
    await(
        "loads and reads succeed again",
        () -> {
          workers.check();
          return history().acknowledged() > loads && history().answeredReads() > reads;
        });
  }

  /** Asks for the state of every label. */
  void askLabels() {
    try (SteleClient client =
        FaultyCluster.insist(
            "a node answers", () -> clients.connect(clients.cluster().machines()))) {
      for (String label : history().loads().stream().map(Load::label).distinct().toList()) {
        FaultyCluster.insist("a label's state is known", () -> clients.hasCommitted(client, label));
      }
    }
  }
}
