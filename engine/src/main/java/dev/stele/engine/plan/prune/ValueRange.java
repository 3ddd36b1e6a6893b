package dev.stele.engine.plan.prune;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * An interval in {@link Literal}'s order, in which NULL is the least value.
 *
 * @param high null if there is no upper bound
 */
public record ValueRange(
    Literal low, boolean lowIncluded, @Nullable Literal high, boolean highIncluded) {
  static final Literal NULL = Literal.nullOf(DataType.BOOLEAN);

  /** Includes the next integer in place of an excluded one, so that neighbours do not overlap. */
  public ValueRange {
    if (!lowIncluded && low.value() instanceof Long value && value < Long.MAX_VALUE) {
      low = new Literal(low.type(), value + 1);
      lowIncluded = true;
    }
    if (!highIncluded
        && high != null
        && high.value() instanceof Long value
        && value > Long.MIN_VALUE) {
      high = new Literal(high.type(), value - 1);
      highIncluded = true;
    }
  }

  static ValueRange point(Literal value) {
    return new ValueRange(value, true, value, true);
  }

  public boolean isPoint() {
    return high != null && low.compareTo(high) == 0;
  }

  boolean isEmpty() {
    return endsBefore(this);
  }

  /** Whether every value here is less than every value there. */
  boolean endsBefore(ValueRange other) {
    if (high == null) {
      return false;
    }
    int order = high.compareTo(other.low);
    return order < 0 || (order == 0 && !(highIncluded && other.lowIncluded));
  }

  int compareStart(ValueRange other) {
    int order = low.compareTo(other.low);
    return order != 0 ? order : Boolean.compare(other.lowIncluded, lowIncluded);
  }

  int compareEnd(ValueRange other) {
    if (high == null || other.high == null) {
      return Boolean.compare(high == null, other.high == null);
    }
    int order = high.compareTo(other.high);
    return order != 0 ? order : Boolean.compare(highIncluded, other.highIncluded);
  }

  /** From this range's start to another's end. */
  ValueRange upTo(ValueRange end) {
    return new ValueRange(low, lowIncluded, end.high, end.highIncluded);
  }
}
