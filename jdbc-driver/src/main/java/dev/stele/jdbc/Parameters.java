package dev.stele.jdbc;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.client.Literals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns the objects that JDBC allows as parameters into Stele's values. */
final class Parameters {
  private Parameters() {}

  static Literal literal(@Nullable Object value) throws SQLException {
    try {
      return Literals.of(modern(value));
    } catch (SteleException e) {
      throw SqlErrors.of(e);
    }
  }

  /**
   * Converts between text and numbers, and between dates and times, if the type asks for it. The
   * server converts the rest to what the parameter's place needs.
   */
  static Literal literal(@Nullable Object given, int sqlType) throws SQLException {
    Object value = modern(given);
    if (value == null) {
      return literal(null);
    }
    return switch (sqlType) {
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NCHAR, Types.NVARCHAR ->
          Literal.of(literal(value).text());
      case Types.TINYINT,
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.DECIMAL,
          Types.NUMERIC ->
          literal(value instanceof String text ? number(text) : value);
      case Types.REAL, Types.FLOAT, Types.DOUBLE ->
          literal(value instanceof String text ? (Object) number(text).doubleValue() : value);
      case Types.DATE -> literal(value instanceof LocalDateTime time ? time.toLocalDate() : value);
      case Types.TIMESTAMP ->
          literal(value instanceof LocalDate date ? date.atStartOfDay() : value);
      default -> literal(value);
    };
  }

  /** JDBC applies a scale only to decimals. */
  static @Nullable Object withScale(@Nullable Object value, int sqlType, int scale)
      throws SQLException {
    return value != null && (sqlType == Types.DECIMAL || sqlType == Types.NUMERIC)
        ? number(value.toString()).setScale(scale, RoundingMode.HALF_UP)
        : value;
  }

  static BigDecimal number(String text) throws SQLException {
    try {
      return new BigDecimal(text.strip());
    } catch (NumberFormatException e) {
      throw SqlErrors.of(ErrorCode.INVALID_VALUE, "'" + text + "' is not a finite number");
    }
  }

  private static @Nullable Object modern(@Nullable Object value) {
    if (value instanceof String || value instanceof Number) {
      return value;
    }
    if (value instanceof SteleArray array) {
      return array.value();
    }
    if (value instanceof SteleStruct struct) {
      return struct.value();
    }
    if (value instanceof Object[] elements) {
      return modern(Arrays.asList(elements));
    }
    if (value instanceof Collection<?> elements) {
      return elements.stream().map(Parameters::modern).toList();
    }
    if (value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
      entries.forEach((key, entry) -> converted.put(modern(key), modern(entry)));
      return converted;
    }
    if (value instanceof java.sql.Date date) {
      return WallClock.read(date, null).toLocalDate();
    }
    if (value instanceof Date moment && !(value instanceof Time)) {
      return WallClock.read(moment, null);
    }
    return value instanceof Character || value instanceof UUID ? value.toString() : value;
  }
}
