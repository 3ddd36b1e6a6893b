package dev.stele.server.cli;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.load.format.RowSink;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** How a file writes its dates and times. A value must fit from its first character to its last. */
final class DatePattern {
  private static final LocalDateTime EXAMPLE = LocalDateTime.of(2027, 11, 30, 18, 45);
  private static final LocalDate FIRST_OF_TWO_DIGITS = LocalDate.of(1970, 1, 1);

  private final String pattern;
  private final DateTimeFormatter formatter;

  /** Takes a pattern of {@link DateTimeFormatter}'s. */
  DatePattern(String pattern) {
    this.pattern = pattern;
    try {
      DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
      String[] parts = pattern.split("(?<!y)yy(?!y)", 2);
      builder.appendPattern(parts[0]);
      if (parts.length == 2) {
        builder.appendValueReduced(ChronoField.YEAR_OF_ERA, 2, 2, FIRST_OF_TWO_DIGITS);
        builder.appendPattern(parts[1]);
      }
      formatter =
          builder
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
      // This fails for a zone, which a DATETIME could not keep.
      String written = formatter.format(EXAMPLE);
      if (toIso(written) == null
          || !EXAMPLE.toLocalDate().equals(formatter.parse(written, LocalDate::from))) {
        throw new DateTimeException("it does not tell the day, or tells only a part of the time");
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "--date-format '%s' cannot be used: %s. Write it like 'd/M/yyyy' or 'dd.MM.yyyy[ HH:mm:ss]'."
              .formatted(pattern, e.getMessage()),
          e);
    }
  }

  /** The value as loads read it; null if it does not fit. */
  @Nullable String toIso(String value) {
    try {
      TemporalAccessor parsed = formatter.parse(value.strip());
      LocalDate day = parsed.query(TemporalQueries.localDate());
      LocalTime time = parsed.query(TemporalQueries.localTime());
      if (day == null || (time == null && hasPartOfTime(parsed))) {
        return null;
      }
      return time == null
          ? day.toString()
          : day + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    } catch (DateTimeException _) {
      return null;
    }
  }

  /** Puts the conversion of these columns' dates and times before a sink. */
  RowSink before(RowSink sink, List<ColumnDescriptor> columns) {
    return sink.through(
        next ->
            (batch, rowName) -> {
              List<Vector> values = new ArrayList<>();
              for (ColumnDescriptor column : columns) {
                StringVector fields = (StringVector) batch.column(values.size());
                TypeKind kind = column.type().kind();
                boolean temporal = kind == TypeKind.DATE || kind == TypeKind.DATETIME;
                values.add(temporal ? convert(fields, column, rowName) : fields);
              }
              next.append(Batch.of(batch.size(), values, batch.scratch()), rowName);
            });
  }

  private Vector convert(
      StringVector fields, ColumnDescriptor column, IntFunction<String> rowName) {
    VectorBuilder converted = VectorBuilder.of(DataType.STRING);
    for (int row = 0; row < fields.size(); row++) {
      String iso = fields.isNull(row) ? null : toIso(fields.string(row));
      if (iso == null && !fields.isNull(row)) {
        throw new SteleException(
            ErrorCode.INVALID_VALUE,
            "At %s, column '%s': '%s' is no date of the format %s."
                .formatted(rowName.apply(row), column.name(), fields.string(row), pattern));
      }
      converted.append(new Literal(DataType.STRING, iso));
    }
    return converted.build();
  }

  private static boolean hasPartOfTime(TemporalAccessor parsed) {
    return Arrays.stream(ChronoField.values())
        .anyMatch(field -> field.isTimeBased() && parsed.isSupported(field));
  }
}
