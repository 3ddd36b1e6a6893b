package dev.stele.engine.function.scalar;

import static dev.stele.engine.function.scalar.ScalarFunction.ANY_NUMBER;
import static dev.stele.engine.function.scalar.ScalarFunction.nullAware;
import static dev.stele.engine.function.scalar.ScalarFunction.strict;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.type.DataType;
import dev.stele.engine.vector.Vector;
import java.util.List;

/** The comparison operators, IS NULL, {@code greatest} and {@code least}. */
public final class ComparisonFunctions {
  private ComparisonFunctions() {}

  public static List<ScalarFunction> all() {
    return List.of(
        comparison(Operators.EQUAL),
        comparison(Operators.NOT_EQUAL).alias("!="),
        comparison(Operators.LESS),
        comparison(Operators.LESS_OR_EQUAL),
        comparison(Operators.GREATER),
        comparison(Operators.GREATER_OR_EQUAL),
        nullAware(
            Operators.NULL_SAFE_EQUAL,
            2,
            2,
            ComparisonFunctions::type,
            _ -> (Condition) ComparisonFunctions::nullSafeEqual),
        nullAware(
                Operators.IS_NULL,
                1,
                1,
                f -> f.call(DataType.BOOLEAN, f.get(0)),
                _ -> (Condition) ComparisonFunctions::isNull)
            .alias("isnull"),
        extreme("greatest", Comparisons.ABOVE),
        extreme("least", Comparisons.BELOW));
  }

  private static ScalarFunction comparison(String operator) {
    return strict(operator, 2, 2, ComparisonFunctions::type, ComparisonFunctions::bind);
  }

  private static Expression type(Invocation f) {
    return ComparisonTyping.compare(f.name(), f.get(0), f.get(1));
  }

  private static Condition bind(Call call) {
    if (call.argument(1) instanceof Literal literal) {
      return Comparisons.withLiteral(call.function(), literal);
    }
    int accepted = Comparisons.outcomes(call.function());
    return (in, out) -> Comparisons.select(in.get(0), in.get(1), accepted, out, in.scratch());
  }

  private static int isNull(Arguments in, int[] out) {
    return Selections.nullRows(in.get(0).nulls(), in.size(), out);
  }

  private static int nullSafeEqual(Arguments in, int[] out) {
    Vector left = in.get(0);
    Vector right = in.get(1);
    int equal = Comparisons.select(left, right, Comparisons.SAME, out, in.scratch());
    if (left.nulls() == null && right.nulls() == null) {
      return equal;
    }
    long[] same = Selections.toBooleans(out, equal, in.size(), null, in.scratch()).values();
    int count = 0;
    for (int i = 0; i < in.size(); i++) {
      boolean holds = left.isNull(i) ? right.isNull(i) : !right.isNull(i) && same[i] != 0;
      out[count] = i;
      count += holds ? 1 : 0;
    }
    return count;
  }

  private static ScalarFunction extreme(String name, int better) {
    return strict(
        name,
        1,
        ANY_NUMBER,
        f -> {
          DataType type = ComparisonTyping.comparisonType(f.arguments());
          return f.callEach(type, i -> Coercion.cast(f.get(i), type));
        },
        call -> in -> extreme(in, better, call.type()));
  }

  private static Vector extreme(Arguments in, int better, DataType type) {
    Vector best = in.get(0);
    int[] rows = in.scratch().ints();
    for (int i = 1; i < in.count(); i++) {
      int count = Comparisons.select(in.get(i), best, better, rows, in.scratch());
      Mosaic merged = new Mosaic(type, in.size(), in.scratch());
      merged.put(in.get(i), rows, rows, count);
      count = Selections.complement(rows, count, in.size(), rows, in.scratch());
      merged.put(best, rows, rows, count);
      best = merged.finish();
    }
    return best.with(in.size(), in.nulls());
  }
}
