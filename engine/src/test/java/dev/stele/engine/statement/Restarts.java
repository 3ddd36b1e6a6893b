package dev.stele.engine.statement;

import dev.stele.engine.TestEngine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Checks that a state of affairs survives both ways of recovering. */
final class Restarts {
  private Restarts() {}

  /** Runs the check now, after a replay of the log, and after a start from a checkpoint. */
  static void always(TestEngine db, Clock clock, Runnable check) {
    check.run();
    db.restart(clock);
    check.run();
    try {
      db.log().checkpoint();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    db.restart(clock);
    check.run();
  }

  static void always(TestEngine db, Runnable check) {
    always(db, Clock.systemUTC(), check);
  }

  static Clock at(String time) {
    return Clock.fixed(LocalDateTime.parse(time).toInstant(ZoneOffset.UTC), ZoneOffset.UTC);
  }
}
