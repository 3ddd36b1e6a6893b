package dev.stele.engine.load.commit;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Forms the loads into one table into groups. A group leaves once the one before it has ended, so a
 * load that is alone never waits, and groups grow as commits get slower. Thread-safe.
 *
 * @param <M> a member of a group
 * @param <R> what comes of a group
 */
final class CommitLine<M, R> {
  private static final int MOST_MEMBERS = 256;

  /** For the writers of the last group to come back. It is never more than that group took. */
  private static final long LONGEST_LINGER = TimeUnit.MILLISECONDS.toNanos(5);

  /** For an earlier group that is held up, as by a slow disk or a lock. */
  private static final long LONGEST_WAIT = TimeUnit.MILLISECONDS.toNanos(50);

  private final Lock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private Group<M, R> filling = new Group<>();
  private int running;

  /** How many members there were, in all, when the last group ended. */
  private int writers;

  private long lingerEnd = System.nanoTime();

  private static final class Group<M, R> {
    final List<M> members = new ArrayList<>();
    final CompletableFuture<R> result = new CompletableFuture<>();
  }

  /** Joins a group and waits for its result. The first member's thread does the group's work. */
  R pass(M member, Function<List<M>, R> work) {
    Group<M, R> group;
    boolean first;
    lock.lock();
    try {
      group = filling;
      first = group.members.isEmpty();
      group.members.add(member);
      if (first) {
        awaitDeparture(group);
      } else if (group.members.size() == MOST_MEMBERS) {
        filling = new Group<>();
        changed.signalAll();
      } else if (group.members.size() == writers) {
        changed.signalAll();
      }
    } finally {
      lock.unlock();
    }
    return first ? run(group, work) : group.result.join();
  }

  private void awaitDeparture(Group<M, R> group) {
    long deadline = System.nanoTime() + LONGEST_WAIT;
    try {
      for (long left; group.equals(filling) && (left = timeLeft(deadline)) > 0; ) {
        long _ = changed.awaitNanos(left);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    if (group.equals(filling)) {
      filling = new Group<>();
    }
    running++;
  }

  private long timeLeft(long deadline) {
    if (running > 0) {
      return deadline - System.nanoTime();
    }
    return filling.members.size() < writers ? lingerEnd - System.nanoTime() : 0;
  }

  private R run(Group<M, R> group, Function<List<M>, R> work) {
    long start = System.nanoTime();
    try {
      R result;
      try {
        result = work.apply(group.members);
      } finally {
        end(group, start);
      }
      group.result.complete(result);
      return result;
    } catch (RuntimeException | Error e) {
      group.result.completeExceptionally(e);
      throw e;
    }
  }

  private void end(Group<M, R> group, long start) {
    lock.lock();
    try {
      long now = System.nanoTime();
      running--;
      writers = group.members.size() + filling.members.size();
      lingerEnd = now + Math.min(now - start, LONGEST_LINGER);
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
