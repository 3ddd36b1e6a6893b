package dev.stele.engine.source;

import dev.stele.api.expression.Literal;
import org.jspecify.annotations.Nullable;

/**
 * Bounds, in {@link Literal}'s order, that hold for all of some set of values.
 *
 * @param min no value is less; null if unknown
 * @param max no value is greater; null if unknown, as for long text
 * @param hasNull false only if no row is NULL
 * @param hasValue false only if every row is NULL
 */
public record ZoneMap(
    @Nullable Literal min, @Nullable Literal max, boolean hasNull, boolean hasValue) {
  public static final ZoneMap EMPTY = new ZoneMap(null, null, false, false);

  /** Bounds for the values of both maps. */
  public ZoneMap union(ZoneMap other) {
    boolean anyNull = hasNull || other.hasNull;
    if (!hasValue || !other.hasValue) {
      ZoneMap valued = hasValue ? this : other;
      return new ZoneMap(valued.min, valued.max, anyNull, valued.hasValue);
    }
    return new ZoneMap(
        min == null || other.min == null ? null : min.compareTo(other.min) <= 0 ? min : other.min,
        max == null || other.max == null ? null : max.compareTo(other.max) >= 0 ? max : other.max,
        anyNull,
        true);
  }
}
