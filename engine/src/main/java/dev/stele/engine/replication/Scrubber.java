package dev.stele.engine.replication;

import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.local.LocalCopies;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Reads this node's copies in the background, so that damage is found while other replicas are
 * still sound. What it finds, repair replaces. Thread-safe.
 */
final class Scrubber {
  static final Duration INTERVAL = Duration.ofSeconds(1);

  private static final long BYTES_PER_STEP = 8 << 20;

  /** What a segment counts for at least, since each takes a seek. */
  private static final long LEAST_BYTES = 64 << 10;

  private static final Duration FIRST_PASS_AFTER = Duration.ofMinutes(10);
  private static final Duration BETWEEN_PASSES = Duration.ofHours(24);
  private static final int STEPS_BETWEEN_LISTINGS = 30;

  private final LocalCopies local;
  private final Clock clock;
  private List<SegmentRef> pass = List.of();
  private Instant nextPass;
  private long credit;
  private int steps;

  Scrubber(LocalCopies local, Clock clock) {
    this.local = local;
    this.clock = clock;
    this.nextPass = clock.instant().plus(FIRST_PASS_AFTER);
  }

  synchronized void step() {
    if (++steps == STEPS_BETWEEN_LISTINGS) {
      steps = 0;
      local.inMissingFiles().forEach(this::check);
    }
    if (pass.isEmpty() && !clock.instant().isBefore(nextPass)) {
      nextPass = clock.instant().plus(BETWEEN_PASSES);
      pass = new ArrayList<>(local.segments());
      // A node that often restarts still gets to every segment.
      Collections.shuffle(pass);
    }
    credit = Math.min(credit, 0) + BYTES_PER_STEP;
    while (credit > 0 && !pass.isEmpty()) {
      SegmentRef segment = pass.removeLast();
      credit -= Math.max(segment.length(), LEAST_BYTES);
      check(segment);
    }
  }

  /** Checks every copy now, at full speed. */
  void checkAll() {
    local.segments().forEach(this::check);
  }

  private void check(SegmentRef segment) {
    if (local.isSound(segment)) {
      boolean _ = local.verify(segment);
    }
  }
}
