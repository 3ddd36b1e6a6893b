package dev.stele.engine.load.claim;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.load.claim.Holdings.Turn;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The nodes that want each table, in the order in which they asked. Thread-safe. */
final class TurnQueues {
  /** By table id. The first of each has its turn. */
  private final Map<Long, Deque<Turn>> queues = new HashMap<>();

  /** Joins the queue or keeps its place, waits for its turn, and returns whose turn it is. */
  synchronized Turn await(Turn turn, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      for (Turn first = join(turn); ; first = join(turn)) {
        long left = deadline - System.nanoTime();
        if (first.equals(turn) || left <= 0) {
          return first;
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SteleException(
          ErrorCode.CANCELLED, "Cancelled while waiting for the table. Nothing was changed.", e);
    }
  }

  /** Puts a turn that an earlier leader gave ahead of all who wait. */
  synchronized void adopt(Turn turn) {
    Deque<Turn> queue = queues.computeIfAbsent(turn.tableId(), _ -> new ArrayDeque<>());
    queue.remove(turn);
    queue.addFirst(turn);
  }

  synchronized void remove(Turn turn) {
    Deque<Turn> queue = queues.get(turn.tableId());
    if (queue != null && queue.remove(turn)) {
      if (queue.isEmpty()) {
        queues.remove(turn.tableId());
      }
      notifyAll();
    }
  }

  synchronized List<Turn> all() {
    return queues.values().stream().flatMap(Deque::stream).toList();
  }

  private Turn join(Turn turn) {
    Deque<Turn> queue = queues.computeIfAbsent(turn.tableId(), _ -> new ArrayDeque<>());
    if (!queue.contains(turn)) {
      queue.addLast(turn);
    }
    return queue.getFirst();
  }
}
