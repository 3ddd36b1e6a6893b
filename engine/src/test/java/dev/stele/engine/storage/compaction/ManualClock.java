package dev.stele.engine.storage.compaction;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;

/** A clock that moves only when told to. */
public final class ManualClock extends Clock {
  private final AtomicReference<Instant> now =
      new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));
  private final Map<Thread, Runnable> interruptions = new ConcurrentHashMap<>();

  public void advance(Duration time) {
    now.updateAndGet(instant -> instant.plus(time));
  }

  /**
   * Runs some work when this thread next reads the clock. A compaction does that after it has taken
   * its snapshot, so the work then happens in the middle of it.
   */
  void atNextReading(Runnable work) {
    interruptions.put(Thread.currentThread(), work);
  }

  @Override
  public Instant instant() {
    Runnable work = interruptions.remove(Thread.currentThread());
    if (work != null) {
      work.run();
    }
    return now.get();
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    return this;
  }
}
