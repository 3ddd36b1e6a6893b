package dev.stele.server.fault;

import dev.stele.engine.metadata.Holders;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.history.Load;
import dev.stele.history.Load.Outcome;
import dev.stele.server.fault.FaultyNetwork.Barrier;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Faults that end a process. */
record Crashes(FaultyCluster cluster, Workload workload, DiskFaults disks, Random random) {
  /** Ends the run's faults, since no read of these rows will succeed again. */
  static final class DataLoss extends AssertionError {
    private static final long serialVersionUID = 1L;

    DataLoss(int segments) {
      super("After the power loss, " + segments + " committed segments are on no disk");
    }
  }

  boolean kill(Predicate<Event> when) {
    return stayDown(cluster.traps().spring((_, event) -> when.test(event), Machine::kill));
  }

  boolean killLeader(Predicate<Event> when) {
    BiPredicate<Machine, Event> onLeader = (machine, event) -> machine.leads() && when.test(event);
    return stayDown(cluster.traps().spring(onLeader, Machine::kill));
  }

  /** Kills a backend whose receipt is in a commit that is about to be sent to the log. */
  boolean killReplicaBeforeCommit() {
    Machine victim = cluster.any(random, _ -> true);
    cluster
        .traps()
        .spring(
            (machine, event) ->
                !machine.equals(victim)
                    && event instanceof Event.Appending(var entry)
                    && Event.commitsLoad(entry)
                    && Event.mentions(entry, "\"node\":" + victim.id() + ","),
            _ -> victim.kill());
    return stayDown(victim);
  }

  /** Strikes in the middle of a write, or just after a commit. */
  boolean losePower(boolean everywhere) {
    Event.Disk step = Workload.any(List.of(Event.Disk.values()), random);
    Predicate<Event> when =
        random.nextBoolean()
            ? step::equals
            : event -> event instanceof Event.Appended(var entry) && Event.commitsLoad(entry);
    cluster
        .traps()
        .spring(
            (_, event) -> when.test(event),
            machine -> {
              List<Machine> struck = everywhere ? cluster.machines() : List.of(machine);
              struck.forEach(each -> each.life().end());
              struck.forEach(Machine::kill);
            });
    List<Machine> victims = cluster.machines(machine -> !machine.isUp());
    victims.forEach(machine -> machine.disk().losePower(random));
    cluster.journal().note("the power fails at " + victims);
    victims.stream().filter(machine -> !disks.mayBeDamaged(machine)).forEach(this::checkCopies);
    if (everywhere) {
      checkNothingIsLost();
      return true;
    }
    return stayDown(victims.getFirst());
  }

  /** Has a load commit on one backend alone, kills that, and sees reads fail on all others. */
  boolean killOnlyHolder() {
    Snapshot before = cluster.snapshot();
    var table = lone(before).descriptor();
    long id =
        Workload.any(before.cluster().replicas(table, table.partitions().getFirst(), 0), random);
    Machine holder = cluster.any(random, machine -> machine.id() == id);
    cluster.network().raise(Barrier.around(id, "replica.", "segments."));
    Load load = workload.writers().begin(Workload.LONE, random);
    if (workload.writers().attempt(load, holder, () -> {}) != Outcome.ACKNOWLEDGED) {
      return false;
    }
    holder.kill();
    cluster.journal().note(holder + ", the only holder of " + load + ", is killed");
    Snapshot after = cluster.snapshot();
    boolean struck =
        lone(after).segments().anyMatch(it -> after.holders().of(it).equals(List.of(id)));
    for (Machine other : cluster.machines(Machine::isUp)) {
      // One that succeeds is judged by the checker, as all reads are.
      struck &= !workload.clients().read(Workload.LONE, List.of(other), random);
    }
    return struck;
  }

  private static TableState lone(Snapshot snapshot) {
    return Workload.find(snapshot, Workload.LONE).orElseThrow();
  }

  /** Sometimes the others commit without it, so that it comes back behind them. */
  private boolean stayDown(Machine victim) {
    cluster.journal().note(victim + " is killed");
    if (random.nextInt(3) == 0) {
      workload.awaitProgress();
    }
    return !victim.isUp();
  }

  private void checkCopies(Machine machine) {
    Holders holders = machine.snapshot().holders();
    List<SegmentRef> lacking = Inventory.of(machine, holders).lacking(machine, holders);
    if (!lacking.isEmpty()) {
      cluster.noteProblem(
          "the power loss took %d copies that %s was on record as holding, such as %s"
              .formatted(lacking.size(), machine, lacking.getFirst()));
    }
  }

  private void checkNothingIsLost() {
    Holders holders =
        cluster.machines().stream()
            .map(Machine::snapshot)
            .max(Comparator.comparingLong(Snapshot::sequence))
            .orElseThrow()
            .holders();
    Set<SegmentRef> lost = new HashSet<>(holders.segments());
    cluster
        .machines()
        .forEach(machine -> lost.removeAll(Inventory.of(machine, holders).segments()));
    if (!lost.isEmpty()) {
      throw new DataLoss(lost.size());
    }
  }
}
