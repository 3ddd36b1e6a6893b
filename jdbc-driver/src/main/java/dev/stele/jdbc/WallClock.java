package dev.stele.jdbc;

import dev.stele.api.error.ErrorCode;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between Stele's dates and times, which have no zone, and those of {@code java.sql},
 * which are instants: the instant is the one at which a clock in the calendar's zone, or else in
 * the JVM's, shows the value. Some values have none, such as a time skipped by daylight saving.
 */
final class WallClock {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private WallClock() {}

  static LocalDateTime read(Date instant, @Nullable Calendar zone) {
    Calendar fields = calendar(zone);
    fields.setTime(instant);
    int year = fields.get(Calendar.YEAR);
    // The day is added, because the Julian calendar has leap days that Stele's lacks.
    return LocalDate.of(
            fields.get(Calendar.ERA) == GregorianCalendar.AD ? year : 1 - year,
            fields.get(Calendar.MONTH) + 1,
            1)
        .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1L)
        .atTime(
            fields.get(Calendar.HOUR_OF_DAY),
            fields.get(Calendar.MINUTE),
            fields.get(Calendar.SECOND),
            instant instanceof Timestamp precise
                ? precise.getNanos()
                : fields.get(Calendar.MILLISECOND) * NANOS_PER_MILLI);
  }

  /** Null if no instant shows the value. */
  static @Nullable Timestamp timestamp(LocalDateTime value, @Nullable Calendar zone) {
    if (zone == null) {
      Timestamp timestamp = Timestamp.valueOf(value);
      return timestamp.toLocalDateTime().equals(value) ? timestamp : null;
    }
    Timestamp timestamp = new Timestamp(millis(value, zone));
    timestamp.setNanos(value.get(ChronoField.NANO_OF_SECOND));
    return read(timestamp, zone).equals(value) ? timestamp : null;
  }

  /** Null if no instant shows the value. */
  static java.sql.@Nullable Date date(LocalDate value, @Nullable Calendar zone) {
    java.sql.Date date =
        zone == null
            ? java.sql.Date.valueOf(value)
            : new java.sql.Date(millis(value.atStartOfDay(), zone));
    LocalDate shown = zone == null ? date.toLocalDate() : read(date, zone).toLocalDate();
    return shown.equals(value) ? date : null;
  }

  static Time time(LocalTime value, @Nullable Calendar zone) {
    return new Time(
        millis(LocalDate.EPOCH.atTime(value), zone) + value.get(ChronoField.MILLI_OF_SECOND));
  }

  static <T> T require(@Nullable T converted, Object value) throws SQLException {
    if (converted == null) {
      throw SqlErrors.of(
          ErrorCode.DATETIME_OVERFLOW,
          "The time zone or the calendar of java.sql skips "
              + value
              + ". Read it with getObject as a "
              + value.getClass().getSimpleName());
    }
    return converted;
  }

  private static long millis(LocalDateTime value, @Nullable Calendar zone) {
    Calendar fields = calendar(zone);
    fields.clear();
    fields.set(
        value.getYear(),
        value.getMonthValue() - 1,
        value.getDayOfMonth(),
        value.getHour(),
        value.getMinute(),
        value.getSecond());
    return fields.getTimeInMillis();
  }

  private static Calendar calendar(@Nullable Calendar zone) {
    return new GregorianCalendar(zone == null ? TimeZone.getDefault() : zone.getTimeZone());
  }
}
