package dev.stele.jdbc;

import dev.stele.api.type.TypeKind;
import dev.stele.client.arrow.ColumnData;
import java.sql.Date;
import java.sql.SQLException;
import java.util.Arrays;

/**
 * The instants of the days that one result has had, since the JVM's calendar is slow to find one.
 */
final class KnownDays {
  /** Eleven years. */
  private static final int SLOTS = 4096;

  private final long[] days = new long[SLOTS];
  private final long[] millis = new long[SLOTS];

  KnownDays() {
    Arrays.fill(days, Long.MIN_VALUE);
  }

  /** As {@link Cells#sqlDate} gives it in the JVM's zone. */
  Date date(ColumnData data, int row) throws SQLException {
    if (data.type().kind() != TypeKind.DATE) {
      return Cells.sqlDate(data, row, null);
    }
    long day = data.getLong(row);
    int slot = (int) day & (SLOTS - 1);
    if (days[slot] != day) {
      millis[slot] = Cells.sqlDate(data, row, null).getTime();
      days[slot] = day;
    }
    return new Date(millis[slot]);
  }
}
