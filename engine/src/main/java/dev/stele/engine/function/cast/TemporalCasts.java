package dev.stele.engine.function.cast;

import dev.stele.api.type.TypeKind;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Vector;

/** Conversions among DATE and the DATETIME types. */
final class TemporalCasts {
  private TemporalCasts() {}

  static Vector cast(Conversion cast) {
    LongVector values = (LongVector) cast.values();
    if (cast.from().kind() == TypeKind.DATE) {
      return NumberCasts.scaleUp(values, Calendar.DAY, cast.scratch());
    }
    boolean toDate = cast.to().kind() == TypeKind.DATE;
    if (!toDate && cast.to().precision() >= cast.from().precision()) {
      return values;
    }
    if (toDate && cast.excess() == Excess.ROUND) {
      return days(values, cast.scratch().longs());
    }
    long[] micros = values.values();
    long tick = toDate ? Calendar.DAY : Calendar.tick(cast.to());
    return cast.exactRows(
        (row, result) -> {
          long ticks = Math.floorDiv(micros[row] + tick / 2, tick);
          if (ticks * tick != micros[row]) {
            cast.loseDigits(row);
          }
          result.set(toDate ? ticks : ticks * tick);
          return true;
        });
  }

  private static LongVector days(LongVector values, long[] out) {
    long[] micros = values.values();
    int size = values.size();
    for (int i = 0; i < size; i++) {
      out[i] = Math.floorDiv(micros[i], Calendar.DAY);
    }
    return new LongVector(
        size,
        out,
        values.nulls(),
        Math.floorDiv(values.min(), Calendar.DAY),
        Math.floorDiv(values.max(), Calendar.DAY));
  }
}
