package dev.stele.client;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Makes SQL values from Java ones, for parameters and loads, and checks that they are sound. */
public final class Literals {
  private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  /** All that a long holds. */
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, n -> n * 10).limit(19).toArray();

  private Literals() {}

  /**
   * The value of null, a Boolean, a boxed number, a BigInteger, a BigDecimal, a String, a
   * LocalDate, a LocalDateTime, an Instant, an OffsetDateTime, a ZonedDateTime, a Literal, or a
   * Collection, an array or a Map of such values, with the type that holds it.
   */
  public static Literal of(@Nullable Object value) {
    return value == null ? Literal.nullOf(DataType.STRING) : check(convert(value));
  }

  /** Whether the value is NULL or within the range of its type. */
  public static boolean fits(Literal literal) {
    DataType type = literal.type();
    if (literal.value() instanceof Long integer) {
      return fits(type, integer);
    }
    return literal.isNull()
        || switch (type.kind()) {
          case LARGEINT -> literal.asBigInteger().bitLength() < 2 * Long.SIZE;
          case FLOAT -> Double.compare((float) literal.asDouble(), literal.asDouble()) == 0;
          case DOUBLE -> true;
          case DECIMAL -> new BigDecimal(literal.asBigInteger()).precision() <= type.precision();
          case CHAR, VARCHAR, STRING -> !hasLoneSurrogate(literal.asString());
          case ARRAY, MAP, STRUCT -> NestedParameters.fits(literal);
          default -> false;
        };
  }

  /** Whether the type is held as an integer, and has this one. */
  static boolean fits(DataType type, long value) {
    int precision = type.precision();
    return switch (type.kind()) {
      case BOOLEAN -> value == 0 || value == 1;
      case TINYINT -> value == (byte) value;
      case SMALLINT -> value == (short) value;
      case INT -> value == (int) value;
      case BIGINT, LARGEINT -> true;
      case DECIMAL ->
          precision >= POWERS_OF_TEN.length
              || (value > -POWERS_OF_TEN[precision] && value < POWERS_OF_TEN[precision]);
      case DATE -> value >= FIRST_DAY && value <= LAST_DAY;
      case DATETIME, TIMESTAMPTZ ->
          fits(DataType.DATE, Math.floorDiv(value, MICROS_PER_DAY))
              && value % POWERS_OF_TEN[DataType.MAX_DATETIME_PRECISION - precision] == 0;
      default -> false;
    };
  }

  static String checkText(String text) {
    return hasLoneSurrogate(text) ? check(Literal.of(text)).asString() : text;
  }

  /** Returns the literal if it {@link #fits}, and otherwise throws. */
  public static Literal check(Literal literal) {
    if (fits(literal)) {
      return literal;
    }
    DataType type = literal.type();
    if (type.kind().isText()) {
      throw new SteleException(
          ErrorCode.INVALID_VALUE, "A string holds half of a surrogate pair, so it is not Unicode");
    }
    if (!type.kind().isTime() && !type.kind().isNumeric() && type.kind() != TypeKind.BOOLEAN) {
      throw new SteleException(ErrorCode.INVALID_VALUE, "A value is not one of the type " + type);
    }
    throw type.kind().isTime()
        ? new SteleException(
            ErrorCode.DATETIME_OVERFLOW,
            "The value %s, counted from 1970, does not fit %s, which has the years 0000 to 9999"
                .formatted(literal.value(), type))
        : new SteleException(
            ErrorCode.NUMERIC_OVERFLOW, "The value " + literal.text() + " does not fit " + type);
  }

  private static Literal convert(Object value) {
    if (value instanceof String text) {
      return Literal.of(text);
    } else if (value instanceof Boolean truth) {
      return Literal.of(truth);
    } else if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
      return new Literal(DataType.INT, value);
    } else if (value instanceof Long) {
      return new Literal(DataType.BIGINT, value);
    } else if (value instanceof BigInteger) {
      return new Literal(DataType.LARGEINT, value);
    } else if (value instanceof Float) {
      return new Literal(DataType.FLOAT, value);
    } else if (value instanceof Double) {
      return new Literal(DataType.DOUBLE, value);
    } else if (value instanceof BigDecimal number) {
      return decimal(number);
    } else if (value instanceof LocalDate date) {
      return new Literal(DataType.DATE, date.toEpochDay());
    } else if (value instanceof LocalDateTime time) {
      return datetime(time);
    } else if (value instanceof Instant instant) {
      return instant(instant);
    } else if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
      return instant(Instant.from((TemporalAccessor) value));
    } else if (value instanceof Literal literal) {
      return literal;
    } else if (value instanceof Collection<?> elements) {
      return NestedParameters.array(elements);
    } else if (value instanceof Object[] elements) {
      return NestedParameters.array(Arrays.asList(elements));
    } else if (value instanceof Map<?, ?> entries) {
      return NestedParameters.map(entries);
    }
    throw new SteleException(
        ErrorCode.NOT_SUPPORTED, "Stele has no type for a " + value.getClass().getName());
  }

  private static Literal decimal(BigDecimal given) {
    BigDecimal number =
        digits(given) > DataType.MAX_DECIMAL_PRECISION ? given.stripTrailingZeros() : given;
    long digits = digits(number);
    if (digits == DataType.MAX_DECIMAL_PRECISION + 1 && number.scale() <= 0) {
      return new Literal(DataType.LARGEINT, number.toBigIntegerExact());
    }
    if (digits > DataType.MAX_DECIMAL_PRECISION) {
      throw new SteleException(
          ErrorCode.NUMERIC_OVERFLOW,
          "The value " + given + " has more digits than a DECIMAL's 38. Round it first.");
    }
    int scale = Math.max(number.scale(), 0);
    BigDecimal unscaled = number.scaleByPowerOfTen(scale);
    return new Literal(
        DataType.decimal((int) digits, scale),
        digits < POWERS_OF_TEN.length ? (Object) unscaled.longValue() : unscaled.toBigInteger());
  }

  private static long digits(BigDecimal number) {
    return Math.max((long) number.precision() - Math.min(number.scale(), 0), number.scale());
  }

  private static Literal datetime(LocalDateTime time) {
    check(convert(time.toLocalDate()));
    int nanos = time.get(ChronoField.NANO_OF_SECOND);
    if (nanos % 1000 != 0) {
      // As text, the server treats the extra digits as it does in any other literal.
      return Literal.of(time.toString().replace('T', ' '));
    }
    return new Literal(
        DataType.datetime(nanos == 0 ? 0 : DataType.MAX_DATETIME_PRECISION),
        time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + nanos / 1000);
  }

  private static Literal instant(Instant instant) {
    Literal utc = datetime(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
    if (utc.type().kind().isText()) {
      throw new SteleException(
          ErrorCode.INVALID_VALUE, instant + " is finer than a microsecond. Round it first.");
    }
    return new Literal(DataType.timestamptz(utc.type().precision()), utc.value());
  }

  private static boolean hasLoneSurrogate(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE);
      }
    }
    return false;
  }
}
