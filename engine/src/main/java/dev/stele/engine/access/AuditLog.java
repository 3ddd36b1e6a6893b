package dev.stele.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stele.api.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;

/** A node's record of who changed what and who was refused, as lines of JSON. Thread-safe. */
public final class AuditLog implements AutoCloseable {
  private static final long FILE_BYTES = 64 << 20;
  private static final int FILES = 10;
  private static final int MOST_CHARACTERS = 4096;

  private final InstantSource clock;
  private final FileHandler files;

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
    String pattern = Files.createDirectories(folder).toString().replace("%", "%%");
    files = new FileHandler(pattern + "/audit-%g.log", FILE_BYTES, FILES, true);
    files.setEncoding("UTF-8");
    files.setFormatter(
        new Formatter() {
          @Override
          public String format(LogRecord line) {
            return line.getMessage() + "\n";
          }
        });
  }

  /** The detail must hold no secret. */
  public void record(Event event, String user, String origin, String detail) {
    // Cut short, a change could hide behind padding.
    String kept = event == Event.CHANGE ? detail : shortened(detail);
    Line line = new Line(clock.instant().toString(), event, user, origin, kept);
    files.publish(new LogRecord(Level.INFO, new String(Json.write(line), UTF_8)));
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
