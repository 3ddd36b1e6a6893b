package dev.stele.server.fault;

import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * One run of a node's process. Its threads cannot be stopped, so all by which they could affect the
 * world waits here while it is paused, and fails once it has ended.
 */
final class Life {
  private final Predicate<Event> traps;
  private volatile CompletableFuture<Boolean> awake = CompletableFuture.completedFuture(true);
  private volatile boolean ended;

  Life(Predicate<Event> traps) {
    this.traps = traps;
  }

  /** Waits out a pause, and says whether the process still runs. */
  boolean proceeds() {
    return awake.join() && !ended;
  }

  /** Says whether a fault struck at the event. */
  boolean reach(Event event) {
    return !ended && traps.test(event);
  }

  boolean hasEnded() {
    return ended;
  }

  void pause() {
    awake = new CompletableFuture<>();
  }

  void resume() {
    awake.complete(true);
  }

  void end() {
    ended = true;
    resume();
  }
}
