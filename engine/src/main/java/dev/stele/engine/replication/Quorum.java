package dev.stele.engine.replication;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.Cluster;
import dev.stele.engine.metadata.TabletPlace;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;

/** Waits until enough replicas of each of some tablets have answered a round of copies. */
final class Quorum {
  /**
   * Once there is a quorum, the other replicas get as long again, within these bounds. A receipt
   * that misses the commit costs an entry in the log.
   */
  private static final Duration LEAST_GRACE = Duration.ofMillis(5);

  private static final Duration MOST_GRACE = Duration.ofMillis(100);

  private final Cluster cluster;
  private final long start = System.nanoTime();

  /** Each distinct need, with a tablet that has it. */
  private final Map<Need, TabletPlace> needs = new HashMap<>();

  private record Need(List<Long> replicas, int copies) {}

  /**
   * Fails at once if the cluster has too few backends.
   *
   * @param replacedCopies by tablet, as {@link TabletPlace#quorum} takes them
   */
  Quorum(Cluster cluster, Collection<TabletPlace> tablets, Map<Long, Integer> replacedCopies) {
    this.cluster = cluster;
    for (TabletPlace tablet : tablets) {
      int copies = tablet.quorum(cluster, replacedCopies.getOrDefault(tablet.id(), 0));
      Need need = new Need(tablet.replicas(cluster), copies);
      needs.putIfAbsent(need, tablet);
      if (need.replicas().size() < need.copies()) {
        throw new SteleException(
            ErrorCode.UNAVAILABLE,
            ("The rows of %s need %d copies, but the cluster has only the backends %s. Nothing was"
                    + " changed. Add backends, or lower the table's replication_num.")
                .formatted(tablet, need.copies(), need.replicas()));
      }
    }
  }

  /**
   * Returns once every tablet has its quorum, or fails as soon as one cannot get it.
   *
   * @param calls by node. A replica with none is this node, which has the segments
   * @param prompt whether a node is worth a short wait once it is no longer needed
   */
  void await(Map<Long, ? extends CompletableFuture<?>> calls, LongPredicate prompt) {
    Semaphore answers = new Semaphore(0);
    for (CompletableFuture<?> call : calls.values()) {
      var _ = call.whenComplete((_, _) -> answers.release());
    }
    try {
      while (!isReached(calls)) {
        answers.acquire();
      }
      long now = System.nanoTime();
      long deadline = now + Math.clamp(now - start, LEAST_GRACE.toNanos(), MOST_GRACE.toNanos());
      while (calls.entrySet().stream()
          .anyMatch(call -> !call.getValue().isDone() && prompt.test(call.getKey()))) {
        if (!answers.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
          return;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SteleException(ErrorCode.CANCELLED, "Cancelled while waiting for replicas.", e);
    }
  }

  private boolean isReached(Map<Long, ? extends CompletableFuture<?>> calls) {
    boolean reached = true;
    for (Map.Entry<Need, TabletPlace> entry : needs.entrySet()) {
      Need need = entry.getKey();
      int copied = 0;
      int failed = 0;
      for (long node : need.replicas()) {
        CompletableFuture<?> call = calls.get(node);
        if (call == null || call.isDone()) {
          boolean bad = call != null && call.isCompletedExceptionally();
          failed += bad ? 1 : 0;
          copied += bad ? 0 : 1;
        }
      }
      if (need.replicas().size() - failed < need.copies()) {
        throw missed(entry.getValue(), need, calls);
      }
      reached &= copied >= need.copies();
    }
    return reached;
  }

  private SteleException missed(
      TabletPlace tablet, Need need, Map<Long, ? extends CompletableFuture<?>> calls) {
    String reasons =
        need.replicas().stream()
            .map(
                node ->
                    Reasons.of(
                        cluster, node, calls.containsKey(node) ? say(calls.get(node)) : "Done"))
            .collect(Collectors.joining(" "));
    return new SteleException(
        ErrorCode.UNAVAILABLE,
        "The rows of %s need %d of its %d replicas, and too few took them. Nothing was changed. %s"
            .formatted(tablet, need.copies(), need.replicas().size(), reasons));
  }

  private static String say(CompletableFuture<?> call) {
    return call.handle((_, failure) -> failure == null ? "Done" : Peers.cause(failure).getMessage())
        .getNow("No answer yet");
  }
}
