package dev.stele.engine.statement.definition;

import dev.stele.engine.metadata.CatalogCommand;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** When a definition is made, and the warnings that making it gives. */
public final class Occasion {
  private final Instant instant;
  private final ZoneId zone;
  private final List<String> warnings = new ArrayList<>();

  public Occasion(Clock clock) {
    this.instant = clock.instant();
    this.zone = clock.getZone();
  }

  public Instant instant() {
    return instant;
  }

  /** The server's zone, in which a time that a user writes is read. */
  public ZoneId zone() {
    return zone;
  }

  public List<String> warnings() {
    return warnings.stream().distinct().toList();
  }

  public CatalogCommand.Disposal disposal(boolean force) {
    return new CatalogCommand.Disposal(force, instant.toEpochMilli());
  }

  LocalDateTime localTime() {
    return LocalDateTime.ofInstant(instant, zone);
  }

  public void warn(String warning) {
    warnings.add(warning);
  }
}
