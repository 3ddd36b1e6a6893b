package dev.stele.engine.sql.analyze;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.expression.Literal;
import dev.stele.api.plan.Limit;
import dev.stele.api.plan.Plan;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.cast.ValueParser;
import dev.stele.engine.sql.parse.Placeholder;
import dev.stele.engine.sql.parse.Syntax;
import java.math.BigInteger;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.jspecify.annotations.Nullable;

/** Binds LIMIT and OFFSET. */
record LimitBinder(Syntax syntax, Calls calls) {
  Plan bind(SqlOrderBy order, Plan input) {
    return order.offset == null && order.fetch == null
        ? input
        : new Limit(input, count(order.offset, 0), count(order.fetch, Long.MAX_VALUE));
  }

  private long count(@Nullable SqlNode node, long absent) {
    if (node == null) {
      return absent;
    }
    if (syntax.placeholder(node) instanceof Placeholder.Constant(Literal value)) {
      if (calls.parameters().suggest(value, DataType.BIGINT)) {
        return 1;
      }
      BigInteger count =
          syntax.at(node, () -> ValueParser.parse(value.text(), DataType.LARGEINT)).asBigInteger();
      if (count.signum() >= 0) {
        return count.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
      }
    }
    throw syntax.error(
        ErrorCode.INVALID_STATEMENT, "LIMIT and OFFSET take a whole number from 0 up", node);
  }
}
