package dev.stele.server.raft;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.Transport;
import dev.stele.server.raft.Group.Leadership;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Linearizable reads, by Raft's read index. The leader's commit index covers every acknowledged
 * entry if, after the read began, a majority is in no later term than the leader's. A follower
 * sends its own term with its question, which in a group of three makes that majority.
 *
 * <p>Ratis's own read index asks nobody unless the commit index has moved since it last asked, so
 * with it a leader that has been replaced unawares would answer.
 */
final class Reads {
  private static final String INDEX = "raft.read-index";
  private static final String TERM = "raft.term";

  private final Group group;
  private final Progress progress;
  private final LogHealth health;
  private final Transport transport;
  private final RaftTimeouts timeouts;
  private final Map<Long, Rounds<Long>> indexOf = new ConcurrentHashMap<>();
  private final Map<Long, Rounds<Long>> termOf = new ConcurrentHashMap<>();

  Reads(
      Group group,
      Progress progress,
      LogHealth health,
      Transport transport,
      RaftTimeouts timeouts) {
    this.group = group;
    this.progress = progress;
    this.health = health;
    this.transport = transport;
    this.timeouts = timeouts;
  }

  void serve() {
    transport.serve(TERM, (_, _) -> bytes(group.term()));
    transport.serve(INDEX, (caller, term) -> bytes(indexFor(caller, number(term))));
  }

  /** Whether this member came to apply, in time, all that had been acknowledged anywhere. */
  boolean catchUp(Wait wait) {
    while (!wait.isOver()) {
      Leadership known = group.leadership();
      if (known != null) {
        CompletableFuture<Long> index =
            known.leader() == group.self()
                ? confirm(group.self(), known.term())
                : ask(indexOf, known.leader(), INDEX);
        if (wait.succeeds(index, () -> known.equals(group.leadership()))) {
          return wait.succeeds(progress.reach(index.join()), () -> true);
        }
      }
      wait.pause();
    }
    return false;
  }

  private long indexFor(long caller, long callerTerm) {
    if (group.members().contains(caller)) {
      CompletableFuture<Long> index = confirm(caller, callerTerm);
      if (new Wait(health, timeouts.call(0)).succeeds(index, () -> true)) {
        return index.join();
      }
    }
    throw notLeader();
  }

  /** The commit index, once a majority has confirmed that this member still leads. */
  private CompletableFuture<Long> confirm(long witness, long witnessTerm) {
    OptionalLong led = group.termLed();
    if (led.isEmpty() || witnessTerm > led.getAsLong()) {
      return CompletableFuture.failedFuture(notLeader());
    }
    long index = group.commitIndex();
    Set<Long> confirmed = ConcurrentHashMap.newKeySet();
    confirmed.add(group.self());
    confirmed.add(witness);
    if (group.isQuorum(confirmed)) {
      return CompletableFuture.completedFuture(index);
    }
    CompletableFuture<Long> result = new CompletableFuture<>();
    List<CompletableFuture<Void>> answers = new ArrayList<>();
    for (long voter : group.members().voters()) {
      if (!confirmed.contains(voter)) {
        answers.add(
            ask(termOf, voter, TERM)
                .thenAccept(
                    term -> {
                      if (term <= led.getAsLong()
                          && confirmed.add(voter)
                          && group.isQuorum(confirmed)) {
                        result.complete(index);
                      }
                    }));
      }
    }
    var _ =
        CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
            .whenComplete(
                (_, _) -> {
                  if (!result.isDone()) {
                    result.completeExceptionally(notLeader());
                  }
                });
    return result;
  }

  private CompletableFuture<Long> ask(Map<Long, Rounds<Long>> rounds, long node, String method) {
    return rounds.computeIfAbsent(node, _ -> new Rounds<>(() -> call(node, method))).ask();
  }

  private CompletableFuture<Long> call(long node, String method) {
    return transport
        .call(node, method, bytes(group.term()), timeouts.call(0))
        .thenApply(Reads::number);
  }

  private SteleException notLeader() {
    return new SteleException(
        ErrorCode.UNAVAILABLE, "Node " + group.self() + " cannot confirm that it is the leader.");
  }

  private static byte[] bytes(long number) {
    return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
  }

  private static long number(byte[] bytes) {
    return ByteBuffer.wrap(bytes).getLong();
  }
}
