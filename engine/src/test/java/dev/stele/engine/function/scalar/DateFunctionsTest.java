package dev.stele.engine.function.scalar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.expression.ModelCheck;
import dev.stele.engine.expression.Samples;
import dev.stele.engine.function.FunctionRegistry;
import dev.stele.engine.function.cast.Calendar;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DateFunctionsTest {
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final List<Map.Entry<String, TemporalUnit>> UNITS =
      List.of(
          Map.entry("year", ChronoUnit.YEARS),
          Map.entry("quarter", IsoFields.QUARTER_YEARS),
          Map.entry("month", ChronoUnit.MONTHS),
          Map.entry("week", ChronoUnit.WEEKS),
          Map.entry("day", ChronoUnit.DAYS),
          Map.entry("hour", ChronoUnit.HOURS),
          Map.entry("minute", ChronoUnit.MINUTES),
          Map.entry("second", ChronoUnit.SECONDS),
          Map.entry("microsecond", ChronoUnit.MICROS));

  private final Samples samples = new Samples(8);

  @Test
  void theCalendarIsRightOnEveryDayOfEveryYear() {
    assertThat(LocalDate.ofEpochDay(Calendar.FIRST_DAY)).isEqualTo("0000-01-01");
    assertThat(LocalDate.ofEpochDay(Calendar.LAST_DAY)).isEqualTo("9999-12-31");
    IntStream wrong =
        IntStream.rangeClosed(Calendar.FIRST_DAY, Calendar.LAST_DAY)
            .filter(
                days -> {
                  LocalDate date = LocalDate.ofEpochDay(days);
                  int month = date.getMonthValue();
                  return Calendar.year(days) != date.getYear()
                      || Calendar.month(days) != month
                      || Calendar.dayOfMonth(days) != date.getDayOfMonth()
                      || Calendar.lengthOfMonth(date.getYear(), month) != date.lengthOfMonth()
                      || Calendar.days(date.getYear(), month, date.getDayOfMonth()) != days;
                });
    assertThat(wrong.limit(5)).isEmpty();
  }

  @Test
  void fieldsAgreeWithJavaTime() {
    List<Map.Entry<String, Function<LocalDateTime, Number>>> fields =
        List.of(
            Map.entry("year", LocalDateTime::getYear),
            Map.entry("quarter", t -> t.get(IsoFields.QUARTER_OF_YEAR)),
            Map.entry("month", LocalDateTime::getMonthValue),
            Map.entry("day", LocalDateTime::getDayOfMonth),
            Map.entry("dayofyear", LocalDateTime::getDayOfYear),
            Map.entry("dayofweek", t -> t.getDayOfWeek().getValue() % 7 + 1),
            Map.entry("weekday", t -> t.getDayOfWeek().getValue() - 1),
            Map.entry("hour", LocalDateTime::getHour),
            Map.entry("minute", LocalDateTime::getMinute),
            Map.entry("second", LocalDateTime::getSecond),
            Map.entry("microsecond", t -> t.get(ChronoField.MICRO_OF_SECOND)),
            Map.entry("date", t -> t.toLocalDate().toEpochDay()),
            Map.entry(
                "last_day",
                t -> t.toLocalDate().with(TemporalAdjusters.lastDayOfMonth()).toEpochDay()));
    for (int round = 0; round < 400; round++) {
      var field = samples.pick(fields);
      new ModelCheck(samples, List.of(times()))
          .strict(field.getKey(), (row, _) -> field.getValue().apply(time(row.getFirst())));
    }
  }

  @Test
  void arithmeticAgreesWithJavaTime() {
    for (int round = 0; round < 600; round++) {
      var unit = samples.pick(UNITS);
      boolean add = samples.oneIn(2);
      new ModelCheck(samples, List.of(times(), samples.counts(samples.oneIn(2) ? 30 : 100_000)))
          .strict(
              unit.getKey() + (add ? "s_add" : "s_sub"),
              (row, type) -> {
                long amount = row.get(1).asLong();
                long signed = add ? amount : Math.negateExact(amount);
                return held(() -> time(row.get(0)).plus(signed, unit.getValue()), type);
              });
      new ModelCheck(samples, List.of(times(), times()))
          .strict(
              unit.getKey() + "s_diff",
              (row, _) -> between(unit.getValue(), time(row.get(1)), time(row.get(0))));
      new ModelCheck(samples, List.of(times(), times()))
          .strict(
              "datediff",
              (row, _) ->
                  ChronoUnit.DAYS.between(
                      time(row.get(1)).toLocalDate(), time(row.get(0)).toLocalDate()));
    }
  }

  @Test
  void truncationAgreesWithJavaTime() {
    for (int round = 0; round < 300; round++) {
      var unit = samples.pick(UNITS);
      new ModelCheck(samples, List.of(times()))
          .check(
              in ->
                  FunctionRegistry.call(
                      "date_trunc", List.of(in.getFirst(), Literal.of(unit.getKey()))),
              (row, type) ->
                  row.getFirst().isNull()
                      ? null
                      : held(() -> truncate(time(row.getFirst()), unit), type));
    }
  }

  @Test
  void datesAndTimesCompareAsTimes() {
    for (int round = 0; round < 600; round++) {
      String operator = samples.pick(ModelCheck.COMPARISONS);
      new ModelCheck(samples, List.of(times(), times()))
          .strict(
              operator,
              (row, _) -> ModelCheck.holds(operator, time(row.get(0)).compareTo(time(row.get(1)))));
    }
  }

  /** A month is complete once the day and time come round again. */
  private static long between(TemporalUnit unit, LocalDateTime start, LocalDateTime end) {
    if (unit.getDuration().toDays() < 28) {
      return unit.between(start, end);
    }
    if (end.isBefore(start)) {
      return -between(unit, end, start);
    }
    long months =
        12L * (end.getYear() - start.getYear()) + end.getMonthValue() - start.getMonthValue();
    boolean early = end.withMonth(1).withYear(0).isBefore(start.withMonth(1).withYear(0));
    return (months - (early ? 1 : 0)) / (unit.getDuration().toDays() / 30);
  }

  private static LocalDateTime truncate(LocalDateTime time, Map.Entry<String, TemporalUnit> unit) {
    LocalDateTime day = time.truncatedTo(ChronoUnit.DAYS);
    return switch (unit.getKey()) {
      case "year" -> day.withDayOfYear(1);
      case "quarter" -> day.with(IsoFields.DAY_OF_QUARTER, 1);
      case "month" -> day.withDayOfMonth(1);
      case "week" -> day.with(DayOfWeek.MONDAY);
      default -> time.truncatedTo(unit.getValue());
    };
  }

  private Supplier<Literal> times() {
    return samples.values(samples.temporalType());
  }

  private static LocalDateTime time(Literal value) {
    boolean date = value.type().equals(DataType.DATE);
    return EPOCH.plus(value.asLong(), date ? ChronoUnit.DAYS : ChronoUnit.MICROS);
  }

  private static long held(Supplier<LocalDateTime> result, DataType type) {
    try {
      LocalDateTime time = result.get();
      if (time.getYear() >= 0 && time.getYear() <= 9999) {
        return EPOCH.until(time, type.equals(DataType.DATE) ? ChronoUnit.DAYS : ChronoUnit.MICROS);
      }
      throw new ArithmeticException("out of range");
    } catch (DateTimeException e) {
      throw new ArithmeticException(e.getMessage());
    }
  }
}
