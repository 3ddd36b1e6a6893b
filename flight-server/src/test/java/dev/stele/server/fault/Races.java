package dev.stele.server.fault;

import static dev.stele.history.Workers.await;

import dev.stele.api.error.SteleException;
import dev.stele.client.SteleClient;
import dev.stele.history.Load;
import dev.stele.history.Load.Outcome;
import dev.stele.history.Table;
import dev.stele.server.fault.FaultyNetwork.Barrier;
import dev.stele.server.fault.Writers.Style;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Faults in which every process lives, but some do not know what the others have done. */
record Races(FaultyCluster cluster, Workload workload, Random random) {
  /** A node that would answer from stale metadata does so at once, and one that will not waits. */
  private static final Duration STALE_ANSWER = Duration.ofMillis(150);

  /** Breaks a node's connections to its clients. */
  boolean loseReply(Predicate<Event> when) {
    return cluster.traps().spring((_, event) -> when.test(event), it -> it.door().cut()).isUp();
  }

  /** Two clients, in any styles and through any nodes, start under one label at one time. */
  boolean raceLabel() {
    Load one = workload.writers().begin(Workload.any(Workload.TABLES, random), random);
    Load other = workload.writers().rival(one);
    Random own = new Random(random.nextLong());
    Thread rival = workload.workers().once("rival", () -> workload.write(other, own));
    workload.write(one, random);
    await("the rival has finished", () -> !rival.isAlive());
    return true;
  }

  /**
   * A writer's node is cut off, so the leader gives its label to a rival, who commits. Then the
   * writer commits too. Only the state machine can stop it.
   */
  boolean reuseLabel() {
    Machine leader = cluster.leader(_ -> true);
    Machine cut = cluster.any(random, machine -> !machine.equals(leader));
    Load load = workload.writers().begin(Workload.any(Workload.MAJORITY, random), random);
    AtomicBoolean reused = new AtomicBoolean();
    workload
        .writers()
        .attempt(
            load,
            cut,
            () -> {
              if (isClaimed(load, leader)) {
                cluster.network().raise(Barrier.around(cut.id(), ""));
                cluster.journal().note(cut + " is cut off");
                Load rival = workload.writers().rival(load);
                reused.set(
                    workload.writers().write(rival, Style.ONE_SHOT, List.of(leader), random)
                        == Outcome.ACKNOWLEDGED);
                cluster.heal();
              }
            });
    return reused.get();
  }

  /**
   * Pauses the leader or cuts it off until another has committed a load, and then reads from it.
   */
  boolean depose(boolean pause) {
    Machine old =
        cluster
            .traps()
            .spring(
                (machine, event) ->
                    machine.leads()
                        && event instanceof Event.Replied(_, var sent)
                        && Event.commitsLoad(sent),
                leader -> {
                  if (pause) {
                    leader.life().pause();
                  } else {
                    cluster.network().raise(Barrier.around(leader.id(), ""));
                  }
                });
    cluster.journal().note(old + ", the leader, is " + (pause ? "paused" : "cut off"));
    Machine successor = cluster.leader(machine -> !machine.equals(old));
    workload.load(Workload.PLAIN, List.of(successor), random);
    Random own = new Random(random.nextLong());
    Thread reader =
        workload
            .workers()
            .once("late-reader", () -> workload.clients().read(Workload.PLAIN, List.of(old), own));
    Reshaping.linger(reader, STALE_ANSWER);
    return true;
  }

  /** Waits until the leader has given the label out, unless the load fails first. */
  private boolean isClaimed(Load load, Machine leader) {
    try (SteleClient client = workload.clients().connect(List.of(leader))) {
      for (int polls = 0; polls < 200; polls++) {
        if (client.labelState(Table.DATABASE, load.label()).isRunning()) {
          return true;
        }
      }
    } catch (SteleException e) {
      cluster
          .journal()
          .note("the state of " + load + " is not known: " + workload.clients().explain(e));
    }
    return false;
  }
}
