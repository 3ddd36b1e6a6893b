package dev.stele.engine.access;

import dev.stele.engine.monitor.RotatedLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;

/** A node's record of who changed what and who was refused, as lines of JSON. Thread-safe. */
public final class AuditLog implements AutoCloseable {
  private static final int MOST_CHARACTERS = 4096;

  private final InstantSource clock;
  private final RotatedLog files;

  /** What a line is about. */
  public enum Event {
    LOGIN_FAILED,
    ACCESS_DENIED,
    /** A definition, or an administrator's order, is about to run. */
    CHANGE
  }

  private record Line(String time, Event event, String user, String origin, String detail) {}

  /** Appends to {@code audit-0.log} in the folder. Older lines move to higher numbers. */
  public AuditLog(Path folder, InstantSource clock) throws IOException {
    this.clock = clock;
    files = new RotatedLog(folder, "audit");
  }

  /** The detail must hold no secret. */
  public void record(Event event, String user, String origin, String detail) {
    // Cut short, a change could hide behind padding.
    String kept = event == Event.CHANGE ? detail : shortened(detail);
    Line line = new Line(clock.instant().toString(), event, user, origin, kept);
    files.append(line);
  }

  @Override
  public void close() {
    files.close();
  }

  static String shortened(String text) {
    return text.length() <= MOST_CHARACTERS
        ? text
        : text.substring(0, text.offsetByCodePoints(MOST_CHARACTERS, -1)) + "...";
  }
}
