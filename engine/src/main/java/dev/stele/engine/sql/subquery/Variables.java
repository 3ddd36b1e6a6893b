package dev.stele.engine.sql.subquery;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Variable;
import dev.stele.api.type.DataType;

/** Hands out the variables of one statement's plan. */
public final class Variables {
  private int count;

  public Variable create(String name, DataType type) {
    return new Variable(count++, name, type);
  }

  /** A new variable to hold the expression, named after it. */
  public Variable like(Expression expression) {
    return create(expression.toString(), expression.type());
  }
}
