package dev.stele.api.expression;

import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One SQL value. Literals that share a representation are ordered as SQL orders them: NULL first,
 * text by its UTF-8 bytes, -0.0 equal to 0.0 and NaN last.
 *
 * @param value null; a String for text, and for the encoding of a nested value; a Double for FLOAT
 *     and DOUBLE; otherwise the integer that {@link DataType} describes, as a Long if it fits one
 *     and as a BigInteger if not
 */
public record Literal(DataType type, @Nullable Object value)
    implements Expression, Comparable<Literal> {
  public static final Literal TRUE = new Literal(DataType.BOOLEAN, 1L);
  public static final Literal FALSE = new Literal(DataType.BOOLEAN, 0L);

  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

  public Literal {
    value = value == null ? null : canonical(type.kind(), value);
  }

  public static Literal nullOf(DataType type) {
    return new Literal(type, null);
  }

  public static Literal of(boolean value) {
    return value ? TRUE : FALSE;
  }

  public static Literal of(long value) {
    return new Literal(DataType.BIGINT, value);
  }

  public static Literal of(String value) {
    return new Literal(DataType.STRING, value);
  }

  public boolean isNull() {
    return value == null;
  }

  public long asLong() {
    return (Long) Objects.requireNonNull(value);
  }

  public BigInteger asBigInteger() {
    return value instanceof BigInteger wide ? wide : BigInteger.valueOf(asLong());
  }

  public double asDouble() {
    return (Double) Objects.requireNonNull(value);
  }

  public String asString() {
    return (String) Objects.requireNonNull(value);
  }

  /** The value as MySQL prints it, without quotes; BOOLEAN is true or false. */
  public String text() {
    if (value == null) {
      return "NULL";
    }
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.toString(asLong() != 0);
      case FLOAT -> Float.toString((float) asDouble());
      case DECIMAL -> new BigDecimal(asBigInteger(), type.scale()).toPlainString();
      case DATE -> LocalDate.ofEpochDay(asLong()).toString();
      case DATETIME -> datetimeText(EPOCH.plus(asLong(), ChronoUnit.MICROS));
      case TIMESTAMPTZ -> zonedText();
      case ARRAY, MAP, STRUCT -> NestedLiterals.text(this);
      default -> value.toString();
    };
  }

  @Override
  public int compareTo(Literal other) {
    if (value == null || other.value == null) {
      return Boolean.compare(value != null, other.value != null);
    }
    if (value instanceof Long left && other.value instanceof Long right) {
      return Long.compare(left, right);
    }
    if (value instanceof String left) {
      return compareCodePoints(left, other.asString());
    }
    if (value instanceof Double left) {
      return Double.compare(left + 0.0, other.asDouble() + 0.0);
    }
    return asBigInteger().compareTo(other.asBigInteger());
  }

  @Override
  public String toString() {
    return isQuoted() ? "'" + text().replace("\\", "\\\\").replace("'", "''") + "'" : text();
  }

  boolean isQuoted() {
    return value != null && !type.kind().isNumeric() && type.kind() != TypeKind.BOOLEAN;
  }

  private String zonedText() {
    ZonedDateTime time = Instant.EPOCH.plus(asLong(), ChronoUnit.MICROS).atZone(type.zone());
    return datetimeText(time.toLocalDateTime()) + time.getOffset().getId().replace("Z", "+00:00");
  }

  private String datetimeText(LocalDateTime time) {
    String whole =
        time.toLocalDate()
            + " "
            + digits(time.getHour(), 2)
            + ":"
            + digits(time.getMinute(), 2)
            + ":"
            + digits(time.getSecond(), 2);
    return type.precision() == 0
        ? whole
        : whole + "." + digits(time.getNano(), 9).substring(0, type.precision());
  }

  private static String digits(int number, int width) {
    String text = Integer.toString(number);
    return "0".repeat(width - text.length()) + text;
  }

  private static Object canonical(TypeKind kind, Object value) {
    if (kind.isByteString()) {
      return (String) value;
    }
    if (kind.isFloatingPoint()) {
      // JSON carries NaN and the infinities as strings.
      return value instanceof String text ? Double.valueOf(text) : ((Number) value).doubleValue();
    }
    if (value instanceof BigInteger wide && wide.bitLength() >= Long.SIZE) {
      return wide;
    }
    return value instanceof Long ? value : (Object) ((Number) value).longValue();
  }

  /** Code point order is the order of the UTF-8 bytes; String's own order is not. */
  private static int compareCodePoints(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }
}
