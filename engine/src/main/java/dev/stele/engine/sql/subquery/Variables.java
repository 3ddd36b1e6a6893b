package dev.stele.engine.sql.subquery;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Variable;
import dev.stele.api.type.DataType;

/** Hands out the variables of one statement's plan. */
public final class Variables {
  /** WITH queries and some subqueries are copied, so a short text can ask for a vast plan. */
  private static final int MAX_COUNT = 200_000;

  private int count;

  public Variable create(String name, DataType type) {
    if (count == MAX_COUNT) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "The statement's plan has more than "
              + MAX_COUNT
              + " columns, counting each use of a table or WITH query");
    }
    return new Variable(count++, name, type);
  }

  /** A new variable to hold the expression, named after it. */
  public Variable like(Expression expression) {
    return create(expression.toString(), expression.type());
  }
}
