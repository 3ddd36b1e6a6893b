package dev.stele.server.fault;

import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TabletPlace;
import dev.stele.history.Workers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What must hold of a cluster once its faults and its clients have stopped. */
final class Audit {
  private static final int REPORTED = 10;

  /** Pools that the JDK, gRPC and Ratis share across the JVM, and whose idle threads linger. */
  private static final Pattern SHARED_THREADS =
      Pattern.compile(
          "(ForkJoinPool|grpc-|VirtualThread-|CompletableFutureDelayScheduler|MasterPoller|Read-Poller|Write-Poller|globalEventExecutor|Attach Listener|timer\\d).*");

  private Audit() {}

  /** Waits until replicas have converged on the disks, and nothing is left over. */
  static void awaitRest(FaultyCluster cluster) {
    awaitNone("the cluster has come to rest", () -> unrest(cluster));
  }

  static Set<Thread> threads() {
    return Thread.getAllStackTraces().keySet();
  }

  /** Puts every thread's stack in the log. */
  static void dumpThreads() {
    Thread.getAllStackTraces()
        .forEach(
            (thread, stack) -> {
              System.err.println(thread);
              Stream.of(stack).forEach(frame -> System.err.println("\tat " + frame));
            });
  }

  /** Waits until the threads that have been started since those have ended. */
  static void awaitThreads(Set<Thread> before) {
    awaitNone(
        "all threads have ended",
        () ->
            threads().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(SHARED_THREADS.asMatchPredicate().negate())
                .toList());
  }

  static void awaitNone(String what, Supplier<List<String>> findings) {
    AtomicReference<List<String>> last = new AtomicReference<>(List.of());
    try {
      Workers.await(what, () -> last.updateAndGet(_ -> findings.get()).isEmpty());
    } catch (AssertionError e) {
      String some = last.get().stream().limit(REPORTED).collect(Collectors.joining("\n  "));
      throw new AssertionError(
          e.getMessage() + ". Of " + last.get().size() + " findings:\n  " + some, e);
    }
  }

  private static List<String> unrest(FaultyCluster cluster) {
    Snapshot snapshot = cluster.snapshot();
    Holders holders = snapshot.holders();
    List<String> findings = new ArrayList<>();
    snapshot.transactions().all().forEach(open -> findings.add(open.transaction() + " is open"));
    Map<Long, TabletPlace> tablets = new HashMap<>();
    snapshot
        .allTables()
        .flatMap(table -> TabletPlace.all(table.descriptor()))
        .forEach(tablet -> tablets.put(tablet.id(), tablet));
    Set<SegmentRef> segments = snapshot.segments().collect(Collectors.toSet());
    if (!segments.equals(holders.segments())) {
      findings.add("the segments that have holders are not those of the tables");
    }
    if (!findings.isEmpty()) {
      return findings;
    }
    for (SegmentRef segment : segments) {
      TabletPlace tablet = tablets.get(segment.tabletId());
      Set<Long> replicas = Set.copyOf(tablet.replicas(snapshot.cluster()));
      if (replicas.size() != tablet.partition().placement().replicas()
          || !replicas.equals(Set.copyOf(holders.of(segment)))
          || !replicas.equals(Set.copyOf(holders.sound(segment)))) {
        findings.add(
            "%s of %s belongs on %s, is on %s and is sound on %s"
                .formatted(segment, tablet, replicas, holders.of(segment), holders.sound(segment)));
      }
    }
    cluster.machines().forEach(machine -> inspect(machine, snapshot, findings));
    return findings;
  }

  private static void inspect(Machine machine, Snapshot snapshot, List<String> findings) {
    Inventory inventory = Inventory.of(machine, snapshot.holders());
    for (SegmentRef segment : inventory.lacking(machine, snapshot.holders())) {
      findings.add(machine + " has no synced, sound copy of " + segment);
    }
    inventory
        .files()
        .forEach(
            (id, segments) -> {
              if (segments.isEmpty()) {
                findings.add("%s has the stray file %016x".formatted(machine, id));
              }
            });
    if (machine.snapshot().sequence() != snapshot.sequence()) {
      findings.add(
          machine + " is at " + machine.snapshot().sequence() + ", not " + snapshot.sequence());
    }
    List<Long> leased = machine.engine().metadata().leaseReport().leased();
    if (!leased.isEmpty()) {
      findings.add(machine + " leases the snapshots " + leased);
    }
    if (machine.reservedMemory() != 0) {
      findings.add(machine + " has " + machine.reservedMemory() + " bytes reserved");
    }
  }
}
