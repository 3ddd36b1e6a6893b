package dev.stele.server.fault;

import static dev.stele.history.Workers.await;

import dev.stele.engine.metadata.Holders;
import dev.stele.history.Load;
import dev.stele.history.Load.Outcome;
import dev.stele.server.fault.FaultyDisk.Room;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Disks that fill up or rot. At most one has flipped bits that may not have been repaired. */
final class DiskFaults {
  private final FaultyCluster cluster;
  private final Workload workload;
  private final Random random;
  private Machine rotting;

  DiskFaults(FaultyCluster cluster, Workload workload, Random random) {
    this.cluster = cluster;
    this.workload = workload;
    this.random = random;
  }

  /** The node must refuse a load, and go on answering queries. */
  boolean runLow() {
    Machine victim = cluster.any(random, _ -> true);
    victim.disk().setRoom(Room.LOW);
    cluster.journal().note("the disk of " + victim + " is low");
    Load load = workload.writers().begin(Workload.PLAIN, random);
    if (workload.writers().attempt(load, victim, () -> {}) == Outcome.ACKNOWLEDGED) {
      cluster.noteProblem(victim + " took " + load + " though its disk was low");
    }
    await(
        victim + " answers",
        () -> workload.clients().read(Workload.PLAIN, List.of(victim), random));
    return true;
  }

  boolean fill() {
    Machine victim = cluster.any(random, _ -> true);
    victim.disk().setRoom(Room.NONE);
    cluster.journal().note("the disk of " + victim + " is full");
    await("a write has failed", victim.disk()::hasRefusedWrites);
    return true;
  }

  /** Flips a bit in a file whose segments others have too. It has struck once the node reads it. */
  boolean flip() {
    if (rotting == null || random.nextInt(4) == 0) {
      mend();
      rotting = cluster.any(random, _ -> true);
    }
    Holders holders = cluster.snapshot().holders();
    List<Long> files =
        Inventory.of(rotting, holders).files().entrySet().stream()
            .filter(file -> !file.getValue().isEmpty())
            .filter(file -> file.getValue().stream().allMatch(it -> holders.sound(it).size() > 1))
            .map(Map.Entry::getKey)
            .toList();
    if (files.isEmpty()) {
      return false;
    }
    long file = Workload.any(files, random);
    int before = rotting.disk().flipsRead();
    rotting.disk().flip(file, random);
    cluster.journal().note("a bit flips in file %016x of %s".formatted(file, rotting));
    workload.awaitProgress();
    if (rotting.disk().flipsRead() == before) {
      rotting.engine().replication().scrub();
    }
    return rotting.disk().flipsRead() > before;
  }

  boolean mayBeDamaged(Machine machine) {
    return machine.equals(rotting);
  }

  /** Scrubs the damaged disk until it has every copy that it is on record as holding. */
  void mend() {
    Machine machine = rotting;
    if (machine != null) {
      Audit.awaitNone(
          machine + " has repaired its copies",
          () -> {
            machine.engine().replication().scrub();
            Holders holders = machine.snapshot().holders();
            return Inventory.of(machine, holders).lacking(machine, holders).stream()
                .map(Object::toString)
                .toList();
          });
    }
    rotting = null;
  }
}
