package dev.stele.engine.metadata;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.RangeBound;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Converts between times and the DATE or DATETIME values that bound partitions. */
public final class CalendarValues {
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final int LAST_YEAR = 9999;

  private CalendarValues() {}

  public static LocalDateTime time(Literal value) {
    return EPOCH.plus(value.asLong(), tick(value.type()));
  }

  public static Literal literal(LocalDateTime time, DataType type) {
    return new Literal(type, tick(type).between(EPOCH, time));
  }

  /** The point just below a time, which may be outside the years that a column can hold. */
  public static RangeBound bound(LocalDateTime time, DataType type) {
    if (time.getYear() < 0) {
      return RangeBound.MIN;
    }
    return time.getYear() > LAST_YEAR
        ? RangeBound.MAX
        : RangeBound.below(List.of(literal(time, type)));
  }

  private static ChronoUnit tick(DataType type) {
    return type.kind() == TypeKind.DATE ? ChronoUnit.DAYS : ChronoUnit.MICROS;
  }
}
