package dev.stele.engine.storage.compaction;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** Tells which commits are old enough that a tablet with none since counts as quiet. */
final class Quiet {
  private static final Duration AFTER = Duration.ofSeconds(3);

  private final Deque<Sighting> recent = new ArrayDeque<>();
  private long since;

  private record Sighting(long sequence, long millis) {}

  /** Whatever was committed before the start is old. */
  Quiet(long recoveredSequence) {
    since = recoveredSequence;
  }

  /** Notes the latest commit, and returns the last one that is old. */
  long since(long latestSequence, long nowMillis) {
    if (recent.isEmpty() || recent.getLast().sequence() != latestSequence) {
      recent.addLast(new Sighting(latestSequence, nowMillis));
    }
    // The clock may have been set back.
    while (!recent.isEmpty()
        && Math.abs(nowMillis - recent.getFirst().millis()) >= AFTER.toMillis()) {
      since = recent.removeFirst().sequence();
    }
    return since;
  }
}
