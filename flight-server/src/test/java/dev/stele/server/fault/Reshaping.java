package dev.stele.server.fault;

import static dev.stele.history.Workers.await;
import static dev.stele.server.fault.Workload.find;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.Node;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.history.Load.Outcome;
import dev.stele.history.Table;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Changes to tables and members, made under load. Three frontends and 4 or 5 backends remain. */
record Reshaping(FaultyCluster cluster, Workload workload, DiskFaults disks, Random random) {
  static final int LEAST_NODES = 4;

  /** A statement that needs the lock that the held load has must not wait for ever. */
  private static final Duration HOLD = Duration.ofMillis(200);

  /** Gives a thread a head start. Nothing depends on whether it finishes in that time. */
  static void linger(Thread thread, Duration time) {
    try {
      thread.join(time);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Adds a column, or drops it. */
  boolean changeSchema() {
    Table table = Workload.any(Workload.TABLES, random);
    boolean had = hasExtra(cluster.snapshot(), table);
    String aggregate = table.model() == Table.Model.AGGREGATE ? "MAX" : "";
    String change =
        had ? "DROP COLUMN extra" : "ADD COLUMN extra INT " + aggregate + " DEFAULT '7'";
    return racing(table, () -> alter(table, change, it -> hasExtra(it, table) != had));
  }

  boolean rename() {
    Table table = Workload.any(Workload.TABLES, random);
    racing(table, () -> alter(table, "RENAME away", it -> find(it, table).isEmpty()));
    achieve(
        "ALTER TABLE %s.away RENAME %s".formatted(Table.DATABASE, table.name()),
        it -> find(it, table).isPresent());
    return true;
  }

  boolean dropAndRecover() {
    Table table = Workload.any(Workload.TABLES, random);
    racing(
        table,
        () -> achieve("DROP TABLE " + table.qualifiedName(), it -> find(it, table).isEmpty()));
    achieve("RECOVER TABLE " + table.qualifiedName(), it -> find(it, table).isPresent());
    return true;
  }

  boolean truncate() {
    Table table = Workload.TRUNCATED;
    AtomicReference<Outcome> outcome = new AtomicReference<>(Outcome.ACKNOWLEDGED);
    racing(
        table,
        () -> {
          long start = cluster.journal().now();
          try {
            workload.clients().execute("TRUNCATE TABLE " + table.qualifiedName());
          } catch (SteleException e) {
            cluster.journal().note("TRUNCATE failed: " + workload.clients().explain(e));
            outcome.set(e.code() == ErrorCode.OUTCOME_UNKNOWN ? Outcome.UNKNOWN : Outcome.REFUSED);
          }
          workload.history().truncated(table, start, outcome.get());
        });
    return outcome.get() == Outcome.ACKNOWLEDGED;
  }

  /** To another count from 2 to 4. The table that other faults load through an outage keeps 3. */
  boolean changeReplicaCount() {
    Table table =
        Workload.any(
            Workload.TABLES.stream().filter(it -> !it.equals(Workload.PLAIN)).toList(), random);
    int count = (replicas(cluster.snapshot(), table) - 2 + random.nextInt(1, 3)) % 3 + 2;
    String change = "MODIFY PARTITION (*) SET (\"replication_num\" = \"%d\")".formatted(count);
    return racing(table, () -> alter(table, change, it -> replicas(it, table) == count));
  }

  /** Kills a node for good, drops it, and joins an empty one in its place. */
  boolean replaceWiped() {
    disks.mend();
    Machine victim = cluster.any(random, _ -> true);
    victim.kill();
    cluster.journal().note(victim + " is killed, to be wiped");
    cluster.beat();
    // A table with a quorum of 1 may have rows on it alone, and then DROP must refuse.
    achieve(
        "ALTER SYSTEM DROP BACKEND " + victim.id(),
        it -> hasLeft(it, victim) || hasLastCopy(it.holders(), victim));
    if (!hasLeft(cluster.snapshot(), victim)) {
      return false;
    }
    cluster.scrap(victim);
    cluster.add(victim.isFrontend());
    return true;
  }

  boolean add() {
    if (cluster.machines().size() > LEAST_NODES) {
      decommission(cluster.any(random, machine -> !machine.isFrontend()));
    }
    return cluster.add(false).isUp();
  }

  boolean decommission() {
    Machine victim = cluster.any(random, _ -> true);
    if (victim.isFrontend() || cluster.machines().size() == LEAST_NODES) {
      cluster.add(victim.isFrontend());
    }
    decommission(victim);
    return true;
  }

  private void decommission(Machine victim) {
    if (disks.mayBeDamaged(victim)) {
      disks.mend();
    }
    achieve(
        "ALTER SYSTEM DECOMMISSION BACKEND " + victim.id(),
        it ->
            it.cluster()
                .find(victim.id())
                .filter(node -> node.state() != Node.State.DECOMMISSIONING)
                .isEmpty());
    await(victim + " has handed over its replicas", () -> hasLeft(cluster.snapshot(), victim));
    cluster.scrap(victim);
  }

  /** Makes a change while a load into the table is held between its copies and its commit. */
  private boolean racing(Table table, Runnable change) {
    AtomicReference<Thread> changing = new AtomicReference<>();
    cluster
        .traps()
        .spring(
            (_, event) ->
                event instanceof Event.Appending(var entry)
                    && Event.commitsLoad(entry)
                    && Event.mentions(entry, '"' + table.name() + '"'),
            _ -> {
              changing.set(workload.workers().once("ddl", change));
              linger(changing.get(), HOLD);
            });
    await("the table has been changed", () -> !changing.get().isAlive());
    workload.workers().check();
    return true;
  }

  private void alter(Table table, String change, Predicate<Snapshot> done) {
    achieve("ALTER TABLE " + table.qualifiedName() + " " + change, done);
  }

  /** Sends a statement until the metadata shows its effect, since its answer may be lost. */
  private void achieve(String sql, Predicate<Snapshot> done) {
    cluster.journal().note(sql);
    Audit.awaitNone(
        "this has run: " + sql,
        () -> {
          String answer = "It succeeded";
          try {
            if (!done.test(cluster.snapshot())) {
              workload.clients().execute(sql);
            }
          } catch (SteleException e) {
            answer = e.code() + " " + e.getMessage();
            cluster.beat();
          }
          return done.test(cluster.snapshot()) ? List.of() : List.of(answer);
        });
  }

  private static boolean hasExtra(Snapshot snapshot, Table table) {
    return find(snapshot, table).orElseThrow().descriptor().columns().stream()
        .anyMatch(column -> column.name().equals("extra"));
  }

  private static int replicas(Snapshot snapshot, Table table) {
    return find(snapshot, table)
        .orElseThrow()
        .descriptor()
        .partitions()
        .getFirst()
        .placement()
        .replicas();
  }

  private static boolean hasLeft(Snapshot snapshot, Machine machine) {
    return snapshot.cluster().find(machine.id()).isEmpty();
  }

  private static boolean hasLastCopy(Holders holders, Machine machine) {
    return holders.segments().stream()
        .anyMatch(it -> holders.sound(it).equals(List.of(machine.id())));
  }
}
