package dev.stele.api.table;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalUnit;

/** A stretch of the calendar that one partition covers. A week starts on Monday. */
public enum Period {
  YEAR(ChronoUnit.YEARS),
  QUARTER(IsoFields.QUARTER_YEARS),
  MONTH(ChronoUnit.MONTHS),
  WEEK(ChronoUnit.WEEKS),
  DAY(ChronoUnit.DAYS),
  HOUR(ChronoUnit.HOURS),
  MINUTE(ChronoUnit.MINUTES),
  SECOND(ChronoUnit.SECONDS);

  @SuppressWarnings("ImmutableEnumChecker") // Every unit here is an enum constant.
  private final TemporalUnit unit;

  Period(TemporalUnit unit) {
    this.unit = unit;
  }

  public boolean isWholeDays() {
    return unit.isDateBased();
  }

  /** The start of the period that holds a time. */
  public LocalDateTime floor(LocalDateTime time) {
    LocalDateTime midnight = time.truncatedTo(ChronoUnit.DAYS);
    return switch (this) {
      case YEAR -> midnight.withDayOfYear(1);
      case QUARTER -> midnight.with(IsoFields.DAY_OF_QUARTER, 1);
      case MONTH -> midnight.withDayOfMonth(1);
      case WEEK -> midnight.with(DayOfWeek.MONDAY);
      default -> time.truncatedTo(unit);
    };
  }

  public LocalDateTime advance(LocalDateTime time, long periods) {
    return time.plus(periods, unit);
  }
}
