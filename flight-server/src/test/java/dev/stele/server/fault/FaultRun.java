package dev.stele.server.fault;

import static dev.stele.history.Workers.await;

import dev.stele.engine.metadata.DataCommand;
import dev.stele.engine.metadata.Origin;
import dev.stele.history.Checker;
import dev.stele.history.History;
import dev.stele.history.Table;
import dev.stele.history.Workers;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** One seeded run: a cluster under load, some faults, and the verdict. */
final class FaultRun {
  private static final int TRIES_OF_A_FAULT = 50;
  private static final long MICROS_BEFORE_A_FAILURE = 2_000_000;

  private final long seed;
  private final Random random;
  private final History history = new History();
  private final FaultyCluster cluster;
  private final Workload workload;
  private final Nemesis nemesis;
  private final Map<Fault, Integer> struck = new EnumMap<>(Fault.class);
  private final Map<Fault, Duration> spent = new EnumMap<>(Fault.class);
  private final List<String> failures = new ArrayList<>();

  FaultRun(long seed, Path folder, Sabotage sabotage) {
    this.seed = seed;
    this.random = new Random(seed);
    this.cluster = new FaultyCluster(folder, history.journal(), sabotage);
    Clients clients = new Clients(cluster, history);
    this.workload = new Workload(clients, new Writers(clients), new Workers(random.nextLong()));
    this.nemesis = new Nemesis(cluster, workload, random);
  }

  /** Each kind once, and then more by weight until there are so many. */
  static List<Fault> plan(long seed, int count) {
    Random random = new Random(seed);
    List<Fault> plan = new ArrayList<>(List.of(Fault.values()));
    Collections.shuffle(plan, random);
    List<Fault> weighted =
        Stream.of(Fault.values())
            .flatMap(it -> Collections.nCopies(it.weight(), it).stream())
            .toList();
    while (plan.size() < count) {
      plan.add(Workload.any(weighted, random));
    }
    return plan;
  }

  /**
   * Fails with the seed and the history that matters. All of it, and the nodes' log, go to files.
   */
  void run(List<Fault> plan) throws IOException {
    Path reports = Files.createDirectories(Path.of("target", "faults"));
    String name =
        "seed-" + seed + (cluster.sabotage() == Sabotage.NONE ? "" : "-" + cluster.sabotage());
    PrintStream console = System.err;
    Set<Thread> threads = Audit.threads();
    try (PrintStream log =
        new PrintStream(reports.resolve(name + ".log").toFile(), StandardCharsets.UTF_8)) {
      System.setErr(log);
      boolean sound = stage(() -> strike(plan));
      stage(() -> settle(sound));
      stage(cluster::close);
      stage(() -> Audit.awaitThreads(threads));
    } finally {
      System.setErr(console);
      Files.write(reports.resolve(name + ".history"), history.journal().all());
    }
    cluster.problems().stream().limit(10).forEach(failures::add);
    failures.addFirst(Checker.report(history));
    failures.removeIf(String::isEmpty);
    if (!failures.isEmpty()) {
      throw new AssertionError(
          "With -Dstele.faults.seed=%d (see %s.*):\n%s\n%s"
              .formatted(
                  seed, reports.toAbsolutePath().resolve(name), String.join("\n", failures), this));
    }
  }

  Map<Fault, Integer> struck() {
    return struck;
  }

  History history() {
    return history;
  }

  /** Waits for what a whole run must have exercised, but no fault waits for. */
  private void awaitCoverage() {
    await("each style of load has committed", workload.writers()::hasEachStyleSucceeded);
    await("a query has been distributed", () -> cluster.network().hasHandled("fragment.step"));
    cluster
        .traps()
        .spoil(
            (_, it) ->
                it instanceof Event.Applied(DataCommand.ChangeRows rows)
                    && rows.origin() instanceof Origin.Upkeep);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    int total = struck.values().stream().mapToInt(Integer::intValue).sum();
    text.append("Seed %d: %d faults struck, with %s".formatted(seed, total, history));
    struck.forEach(
        (fault, count) ->
            text.append(
                "%n%5d %-34s %6d ms each"
                    .formatted(count, fault, spent.get(fault).toMillis() / count)));
    return text.toString();
  }

  private void strike(List<Fault> plan) {
    for (int node = 0; node < Reshaping.LEAST_NODES; node++) {
      cluster.add(node < 3);
    }
    workload.createTables();
    Workload.TABLES.forEach(table -> workload.load(table, cluster.machines(), random));
    workload.start();
    for (Fault fault : plan) {
      long start = System.nanoTime();
      for (int tries = 0; tries < TRIES_OF_A_FAULT; tries++) {
        history.journal().note("FAULT " + fault);
        boolean hit = nemesis.inflict(fault);
        cluster.heal();
        workload.awaitProgress();
        if (hit) {
          struck.merge(fault, 1, Integer::sum);
          break;
        }
      }
      spent.merge(fault, Duration.ofNanos(System.nanoTime() - start), Duration::plus);
    }
    if (cluster.sabotage() == Sabotage.NONE) {
      awaitCoverage();
    }
  }

  /** After a failure there is no waiting for reads to succeed, or for the cluster to rest. */
  private void settle(boolean struckCleanly) {
    cluster.heal();
    boolean sound = stage(workload.workers()::stop) && struckCleanly;
    if (sound) {
      nemesis.mend();
      Workload.TABLES.forEach(table -> workload.load(table, cluster.machines(), random));
      workload.askLabels();
      Audit.awaitRest(cluster);
    }
    for (Table table : Workload.TABLES) {
      for (Machine machine : cluster.machines()) {
        await(
            machine + " reads " + table.name(),
            () -> workload.clients().read(table, List.of(machine), random) || !sound);
      }
    }
  }

  /** Runs a part of the run, and says whether it passed. The later parts run in any case. */
  private boolean stage(Runnable part) {
    try {
      part.run();
      return true;
    } catch (RuntimeException | AssertionError e) {
      long now = history.journal().now();
      e.printStackTrace();
      Audit.dumpThreads();
      failures.add(e + "\n" + history.journal().between(now - MICROS_BEFORE_A_FAILURE, now));
      return false;
    }
  }
}
