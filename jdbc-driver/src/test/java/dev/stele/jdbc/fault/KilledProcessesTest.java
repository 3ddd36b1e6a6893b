package dev.stele.jdbc.fault;

import static dev.stele.history.Workers.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.history.Checker;
import dev.stele.history.History;
import dev.stele.history.Load;
import dev.stele.history.Load.Outcome;
import dev.stele.history.Table;
import dev.stele.history.Table.Model;
import dev.stele.history.Workers;
import dev.stele.jdbc.fault.ProcessClients.Style;
import dev.stele.testing.ClusterProcess;
import dev.stele.testing.ServerProcess;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Real servers under kill -9 and SIGSTOP. See docs/fault-testing.md. */
class KilledProcessesTest {
  private static final long SEED = Long.getLong("stele.faults.seed", 1);
  private static final int FAULTS = Integer.getInteger("stele.kills", 3);
  private static final int LOADS_BETWEEN_FAULTS = 10;
  private static final Duration REST = Duration.ofMillis(100);
  private static final List<Table> TABLES =
      List.of(
          new Table("plain", Model.DUPLICATE, 4, -1),
          new Table("latest", Model.UNIQUE, 4, -1),
          new Table("summed", Model.AGGREGATE, 3, -1),
          new Table("hasty", Model.UNIQUE, 2, 1));

  private final Random random = new Random(SEED);
  private final History history = new History();
  private final ProcessClients clients = new ProcessClients(history);
  private final Workers workers = new Workers(random.nextLong());
  private final AtomicInteger labels = new AtomicInteger();
  private final Set<Style> succeeded = ConcurrentHashMap.newKeySet();
  private final ClusterProcess cluster = ClusterProcess.start(3);
  private long lastFault;
  private volatile boolean restarting;

  @AfterEach
  void stopAll() {
    workers.dismiss();
    cluster.close();
  }

  @Test
  void keepsEveryPromise() throws SQLException {
    createTables();
    try {
      run();
    } catch (AssertionError | RuntimeException e) {
      String events = history.journal().between(lastFault, history.journal().now());
      throw new AssertionError("With -Dstele.faults.seed=%d: %s%n%s".formatted(SEED, e, events), e);
    }

    System.out.printf("Seed %d: %d faults struck, with %s%n", SEED, FAULTS, history);
    assertThat(Checker.report(history)).as("With -Dstele.faults.seed=%d", SEED).isEmpty();
  }

  private void createTables() throws SQLException {
    try (Connection connection = ProcessClients.connect(cluster.nodes());
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + Table.DATABASE);
      for (Table table : TABLES) {
        statement.execute(table.definition());
      }
    }
  }

  private void run() {
    for (int i = 0; i < 4; i++) {
      workers.start("writer-" + i, REST, paced(this::write));
    }
    workers.start("reader", REST, paced(own -> read(any(TABLES, own), anywhere(own), own)));

    for (int fault = 0; fault < FAULTS; fault++) {
      awaitProgress();
      inflict(fault % 4);
    }
    awaitProgress();
    await("each style of load has committed", () -> succeeded.size() == Style.values().length);
    workers.stop();
    for (Table table : TABLES) {
      await(table.name() + " has all its replicas", () -> isWhole(table));
      for (ServerProcess node : cluster.nodes()) {
        await(node.address() + " reads " + table.name(), () -> read(table, List.of(node), random));
      }
    }
  }

  private void inflict(int kind) {
    lastFault = history.journal().now();
    ServerProcess victim = kind == 3 ? any(cluster.nodes(), random) : leader();
    List<ServerProcess> others = cluster.nodes().stream().filter(it -> !it.equals(victim)).toList();
    switch (kind) {
      case 1 -> {
        history.journal().note("FAULT: all nodes are killed");
        restart(cluster::restart);
      }
      case 2 -> {
        history.journal().note("FAULT: the leader " + victim.address() + " is paused");
        victim.pause();
        awaitLoad(others);
        victim.resume();
        read(TABLES.get(0), List.of(victim), random);
      }
      default -> {
        history.journal().note("FAULT: " + victim.address() + " is killed");
        victim.kill();
        awaitLoad(others);
        restart(victim::restart);
      }
    }
  }

  /** On a busy machine, new requests would leave a cold JVM no time to catch up. */
  private void restart(Runnable restart) {
    restarting = true;
    restart.run();
    restarting = false;
  }

  private Consumer<Random> paced(Consumer<Random> operation) {
    return own -> {
      if (!restarting) {
        operation.accept(own);
      }
    };
  }

  /** One load in five races a rival for its label. */
  private void write(Random own) {
    Load load = begin(any(TABLES, own), own);
    if (own.nextInt(5) == 0) {
      Load rival = history.begin(load.table(), load.label(), load.size() + 1);
      Random rivals = new Random(own.nextLong());
      workers.once("rival", () -> write(rival, rivals));
    }
    write(load, own);
  }

  private void write(Load load, Random own) {
    Style style = any(List.of(Style.values()), own);
    if (clients.write(load, style, anywhere(own)) == Outcome.ACKNOWLEDGED) {
      succeeded.add(style);
    }
  }

  private Load begin(Table table, Random own) {
    return history.begin(table, "load_" + labels.incrementAndGet(), own.nextInt(4, 500));
  }

  private boolean read(Table table, List<ServerProcess> via, Random own) {
    return clients.read(table, any(table.queries(), own), via);
  }

  private void awaitLoad(List<ServerProcess> via) {
    await(
        "the other nodes take a load",
        () ->
            clients.write(begin(TABLES.get(0), random), Style.INSERT, via) == Outcome.ACKNOWLEDGED);
  }

  private void awaitProgress() {
    int loads = history.acknowledged() + LOADS_BETWEEN_FAULTS;
    int reads = history.answeredReads() + 2;
    await(
        "loads and reads succeed",
        () -> {
          workers.check();
          return history.acknowledged() >= loads && history.answeredReads() >= reads;
        });
  }

  private ServerProcess leader() {
    AtomicReference<Optional<ServerProcess>> found = new AtomicReference<>();
    await(
        "a leader is known",
        () -> {
          int index = column("SHOW FRONTENDS", "IsMaster").indexOf("true");
          found.set(index < 0 ? Optional.empty() : Optional.of(cluster.node(index)));
          return found.get().isPresent();
        });
    return found.get().orElseThrow();
  }

  private boolean isWhole(Table table) {
    return column("SHOW TABLETS FROM " + table.qualifiedName(), "State")
        .equals(Collections.nCopies(3 * table.buckets(), "NORMAL"));
  }

  /** Empty if the cluster cannot answer now. */
  private List<String> column(String query, String name) {
    List<String> values = new ArrayList<>();
    try (Connection connection = ProcessClients.connect(cluster.nodes());
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(name));
      }
    } catch (SQLException e) {
      assertThat(e.getSQLState()).as("%s", e).isEqualTo("08006");
      values.clear();
    }
    return values;
  }

  private List<ServerProcess> anywhere(Random own) {
    List<ServerProcess> order = new ArrayList<>(cluster.nodes());
    Collections.shuffle(order, own);
    return order;
  }

  private static <T> T any(List<T> choices, Random own) {
    return choices.get(own.nextInt(choices.size()));
  }
}
