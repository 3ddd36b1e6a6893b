package dev.stele.server.fault;

import static dev.stele.history.Workers.await;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.Node.Role;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.history.Journal;
import dev.stele.history.Workers;
import dev.stele.server.peer.Roster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The machines of a run. One thread changes them. */
final class FaultyCluster implements AutoCloseable {
  private final Path folder;
  private final Journal journal;
  private final Sabotage sabotage;
  private final Workers background = new Workers(0);
  private final Traps traps = new Traps();
  private final FaultyNetwork network = new FaultyNetwork(this::noteBug);
  private final List<Machine> machines = new CopyOnWriteArrayList<>();
  private final Queue<String> problems = new ConcurrentLinkedQueue<>();

  FaultyCluster(Path folder, Journal journal, Sabotage sabotage) {
    this.folder = folder;
    this.journal = journal;
    this.sabotage = sabotage;
  }

  /** Repeats a request until the cluster is in a state to answer it. */
  static <T> T insist(String what, Supplier<T> request) {
    AtomicReference<T> answer = new AtomicReference<>();
    await(
        what,
        () -> {
          try {
            answer.set(request.get());
            return true;
          } catch (SteleException e) {
            if (e.code() != ErrorCode.UNAVAILABLE && e.code() != ErrorCode.OUTCOME_UNKNOWN) {
              throw e;
            }
            return false;
          }
        });
    return answer.get();
  }

  Journal journal() {
    return journal;
  }

  Sabotage sabotage() {
    return sabotage;
  }

  Traps traps() {
    return traps;
  }

  FaultyNetwork network() {
    return network;
  }

  List<Machine> machines() {
    return List.copyOf(machines);
  }

  List<Machine> machines(Predicate<Machine> which) {
    return machines.stream().filter(which).toList();
  }

  Machine any(Random random, Predicate<Machine> which) {
    List<Machine> candidates = machines(which);
    return candidates.get(random.nextInt(candidates.size()));
  }

  /** A node that is up and takes itself for the leader. */
  Machine leader(Predicate<Machine> among) {
    AtomicReference<Optional<Machine>> found = new AtomicReference<>();
    await(
        "a leader is elected",
        () -> {
          found.set(machines.stream().filter(among).filter(Machine::leads).findAny());
          return found.get().isPresent();
        });
    return found.get().orElseThrow();
  }

  /** The metadata with all that has been acknowledged. */
  Snapshot snapshot() {
    return insist(
        "the metadata can be read",
        () -> {
          Machine leader = leader(_ -> true);
          leader.engine().metadata().sync();
          return leader.snapshot();
        });
  }

  /** Starts a backend on an empty disk. The first founds the cluster. */
  Machine add(boolean frontend) {
    Set<Role> roles = frontend ? EnumSet.allOf(Role.class) : EnumSet.of(Role.BACKEND);
    Path own = newFolder();
    Door door = new Door();
    Roster roster =
        machines.isEmpty()
            ? Roster.found(own, roles)
            : insist(
                "a node has joined",
                () -> Roster.join(own, Machine.address(door), roles, leader(_ -> true)::admit));
    Machine machine = new Machine(this, own, door, roster);
    machines.add(machine);
    heal();
    if (frontend) {
      await(machine + " votes", machine.log()::awaitVote);
    }
    journal.note(machine + " has joined as " + roles);
    return machine;
  }

  /** Switches off a node that has been removed, once the Raft group does without it too. */
  void scrap(Machine machine) {
    await(
        machine + " has left the group",
        () -> leader(it -> !it.equals(machine)).log().excludes(machine.id()));
    machines.remove(machine);
    machine.scrap();
    journal.note(machine + " is gone");
  }

  /** Ends every fault, and waits until all nodes are up. */
  void heal() {
    network.raise(FaultyNetwork.Barrier.NONE);
    List<Machine> down = machines(machine -> !machine.isUp() && machine.hasStarted());
    down.forEach(Machine::launch);
    for (Machine machine : machines(Machine::isUp)) {
      machine.life().resume();
      machine.disk().setRoom(FaultyDisk.Room.AMPLE);
    }
    await("all nodes are up", () -> machines.stream().allMatch(Machine::hasStarted));
    down.forEach(machine -> journal.note(machine + " is up"));
    beat();
  }

  /** An extra round of heartbeats, which spares the run the wait for the next. */
  void beat() {
    machines(Machine::isUp).forEach(machine -> machine.engine().heartbeats().beat());
  }

  /** Runs work that must have succeeded by the time that the cluster is closed. */
  void inBackground(Runnable work) {
    background.once("background", work);
  }

  /** Fails the run, at its end, for something that the history does not show. */
  void noteProblem(String problem) {
    journal.note("PROBLEM: " + problem);
    problems.add(problem);
  }

  void noteBug(String place, Throwable failure) {
    failure.printStackTrace();
    noteProblem(place + " failed with " + failure);
  }

  List<String> problems() {
    return List.copyOf(problems);
  }

  @Override
  public void close() {
    machines.forEach(Machine::kill);
    machines.forEach(Machine::scrap);
    background.stop();
    network.close();
  }

  Path newFolder() {
    try {
      return Files.createTempDirectory(folder, "node");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
