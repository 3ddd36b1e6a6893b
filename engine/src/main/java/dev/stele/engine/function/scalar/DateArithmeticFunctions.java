package dev.stele.engine.function.scalar;

import static dev.stele.engine.function.scalar.ScalarFunction.strict;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.function.cast.Calendar;
import dev.stele.engine.function.cast.ValueRange;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Moving dates and times, truncating them, and measuring between them. */
public final class DateArithmeticFunctions {
  private DateArithmeticFunctions() {}

  public static List<ScalarFunction> all() {
    List<ScalarFunction> functions = new ArrayList<>();
    for (DateUnit unit : DateUnit.values()) {
      ScalarFunction add = move(unit.word() + "s_add", unit, 1);
      ScalarFunction subtract = move(unit.word() + "s_sub", unit, -1);
      functions.add(
          switch (unit) {
            case DAY -> add.alias("date_add", "adddate");
            case MONTH -> add.alias("add_months");
            default -> add;
          });
      functions.add(unit == DateUnit.DAY ? subtract.alias("date_sub", "subdate") : subtract);
      functions.add(
          strict(
              unit.word() + "s_diff",
              2,
              2,
              f -> typeDifference(f, unit),
              call -> in -> difference(call, in, unit)));
    }
    functions.add(
        strict(
            "datediff",
            2,
            2,
            f -> f.callEach(DataType.INT, f::date),
            call -> in -> difference(call, in, DateUnit.DAY)));
    functions.add(
        strict(
            "date_trunc",
            2,
            2,
            DateArithmeticFunctions::typeTruncation,
            DateArithmeticFunctions::bindTruncation));
    return functions;
  }

  private static ScalarFunction move(String name, DateUnit unit, int sign) {
    return strict(name, 2, 2, f -> typeMove(f, unit), call -> in -> move(call, in, unit, sign));
  }

  /** A TIMESTAMPTZ moves by days on its wall clock, and by shorter units as an instant. */
  private static Expression typeMove(Invocation f, DateUnit unit) {
    boolean zoned = isZoned(f.get(0));
    Expression start = unit.isWholeDays() ? f.temporal(0) : zoned ? f.get(0) : f.datetime(0);
    DataType type = unit.isWholeSeconds() ? start.type() : Coercion.finest(start.type());
    Call moved = f.call(type, start, f.integer(1));
    return zoned && unit.isWholeDays() ? Coercion.cast(moved, f.get(0).type()) : moved;
  }

  private static Expression typeDifference(Invocation f, DateUnit unit) {
    Expression zoned = isZoned(f.get(0)) ? f.get(0) : f.get(1);
    return f.callEach(
        DataType.BIGINT,
        isZoned(zoned) && !unit.isWholeDays()
            ? i -> Coercion.represent(f.get(i), Coercion.finest(zoned.type()))
            : f::temporal);
  }

  private static boolean isZoned(Expression value) {
    return value.type().kind() == TypeKind.TIMESTAMPTZ;
  }

  private static Vector move(Call call, Arguments in, DateUnit unit, int sign) {
    long[] starts = in.longs(0);
    long[] amounts = in.longs(1);
    long[] out = in.scratch().longs();
    long step = step(call);
    for (int i = 0; i < in.size(); i++) {
      out[i] = unit.add(starts[i] * step, amounts[i], sign);
    }
    return checked(call, in, out);
  }

  private static Vector difference(Call call, Arguments in, DateUnit unit) {
    long[] ends = in.longs(0);
    long[] starts = in.longs(1);
    long endStep = step(call.argument(0));
    long startStep = step(call.argument(1));
    long[] out = in.scratch().longs();
    for (int i = 0; i < in.size(); i++) {
      out[i] = unit.between(starts[i] * startStep, ends[i] * endStep);
    }
    return in.result(out);
  }

  /** The unit may come first or second. */
  private static Expression typeTruncation(Invocation f) {
    int unitIndex = unitOf(f.get(0)).isPresent() || f.get(1).type().kind().isTime() ? 0 : 1;
    if (unitOf(f.get(unitIndex)).isEmpty() && !Coercion.isNull(f.get(unitIndex))) {
      throw f.mismatch(
          unitIndex, "one of " + Arrays.stream(DateUnit.values()).map(DateUnit::word).toList());
    }
    Expression value = f.temporal(1 - unitIndex);
    return f.call(value.type(), value, f.text(unitIndex));
  }

  private static Kernel bindTruncation(Call call) {
    DateUnit unit = unitOf(call.argument(1)).orElseThrow();
    long step = step(call);
    return in -> {
      long[] times = in.longs(0);
      long[] out = in.scratch().longs();
      unit.truncate(times, step, in.size(), out);
      return checked(call, in, out);
    };
  }

  private static Optional<DateUnit> unitOf(Expression word) {
    return Arrays.stream(DateUnit.values())
        .filter(unit -> word instanceof Literal text && unit.word().equalsIgnoreCase(text.text()))
        .findFirst();
  }

  /** The microseconds in one step of the integers that hold the value. */
  static long step(Expression value) {
    return value.type().kind() == TypeKind.DATE ? Calendar.DAY : 1;
  }

  /** Turns microseconds into the call's type, and fails if any is out of range. */
  static Vector checked(Call call, Arguments in, long[] times) {
    if (call.type().kind() == TypeKind.DATE) {
      for (int i = 0; i < in.size(); i++) {
        times[i] /= Calendar.DAY;
      }
    }
    LongVector result = in.result(times);
    ValueRange range = ValueRange.of(call.type());
    if (!range.covers(result.min(), result.max())) {
      for (int i = 0; i < in.size(); i++) {
        if (!in.isNull(i) && !range.covers(times[i], times[i])) {
          throw ExactKernel.overflow(call, in, i);
        }
      }
    }
    return result;
  }
}
