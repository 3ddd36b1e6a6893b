package dev.stele.engine.function.scalar;

import dev.stele.engine.function.cast.Calendar;
import java.util.Locale;

/** A unit of time: so many months, or so many microseconds. Times here are in microseconds. */
enum DateUnit {
  YEAR(12, 0),
  QUARTER(3, 0),
  MONTH(1, 0),
  WEEK(0, 7 * Calendar.DAY),
  DAY(0, Calendar.DAY),
  HOUR(0, Calendar.HOUR),
  MINUTE(0, Calendar.MINUTE),
  SECOND(0, Calendar.SECOND),
  MILLISECOND(0, 1000),
  MICROSECOND(0, 1);

  private static final int ALL_MONTHS = 12 * (Calendar.LAST_YEAR + 1);

  /** Further than any two dates are apart, and yet no danger to a long. */
  private static final long FAR = 32L * ALL_MONTHS * Calendar.DAY;

  private final int months;
  private final long micros;

  /** An amount that takes any date out of range. */
  private final long limit;

  DateUnit(int months, long micros) {
    this.months = months;
    this.micros = micros;
    this.limit = months > 0 ? ALL_MONTHS : FAR / micros;
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isWholeSeconds() {
    return micros % Calendar.SECOND == 0;
  }

  boolean isWholeDays() {
    return micros % Calendar.DAY == 0;
  }

  /** Adding months clamps to the month's end. The result may be out of range, but never wraps. */
  long add(long time, long amount, int sign) {
    long steps = sign * Math.clamp(amount, -limit, limit);
    if (months == 0) {
      return time + steps * micros;
    }
    int days = dayOf(time);
    long target = monthOf(days) + steps * months;
    if (target < 0 || target >= ALL_MONTHS) {
      return -FAR;
    }
    int year = (int) target / 12;
    int month = (int) target % 12 + 1;
    int day = Math.min(Calendar.dayOfMonth(days), Calendar.lengthOfMonth(year, month));
    return time + (Calendar.days(year, month, day) - (long) days) * Calendar.DAY;
  }

  /** The complete units from start to end. */
  long between(long start, long end) {
    if (months == 0) {
      return (end - start) / micros;
    }
    int whole = monthOf(dayOf(end)) - monthOf(dayOf(start));
    int rest = Long.compare(timeOfMonth(end), timeOfMonth(start));
    return (whole * rest < 0 ? whole + rest : whole) / months;
  }

  /** The start of the unit that holds the time. A week starts on Monday. */
  long truncate(long time) {
    int days = dayOf(time);
    if (months > 0) {
      int month = (Calendar.month(days) - 1) / months * months + 1;
      return Calendar.days(Calendar.year(days), month, 1) * Calendar.DAY;
    }
    return this == WEEK
        ? ((long) days - Calendar.weekday(days)) * Calendar.DAY
        : time - Math.floorMod(time, micros);
  }

  /** Truncates times that count in steps. One in the same unit as the last needs no division. */
  void truncate(long[] times, long step, int size, long[] out) {
    long sure = months > 0 ? 28 * Calendar.DAY : micros;
    long start = truncate(times[0] * step);
    for (int i = 0; i < size; i++) {
      long time = times[i] * step;
      if (Long.compareUnsigned(time - start, sure) >= 0) {
        start = truncate(time);
      }
      out[i] = start;
    }
  }

  private static int dayOf(long time) {
    return (int) Math.floorDiv(time, Calendar.DAY);
  }

  static int monthOf(int days) {
    return 12 * Calendar.year(days) + Calendar.month(days) - 1;
  }

  private static long timeOfMonth(long time) {
    return Calendar.dayOfMonth(dayOf(time)) * Calendar.DAY + Math.floorMod(time, Calendar.DAY);
  }
}
