package dev.stele.engine.sql.analyze;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.expression.Expression;
import dev.stele.engine.sql.parse.Syntax;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** What a clause does with the aggregate calls in it. */
@FunctionalInterface
interface Aggregates {
  /**
   * Returns what stands for the call's result.
   *
   * @param filter the condition of its FILTER clause
   */
  Expression bind(SqlCall call, @Nullable SqlNode filter);

  static Aggregates refusedIn(String place, Syntax syntax) {
    return (call, _) -> {
      throw syntax.error(
          ErrorCode.INVALID_STATEMENT, "An aggregate function is not allowed in " + place, call);
    };
  }
}
