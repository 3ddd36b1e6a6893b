package dev.stele.engine.sql.subquery;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Project;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gathers the columns of a {@link Project}. */
public final class Projection {
  private final Variables variables;
  private final Map<Expression, Variable> known = new HashMap<>();
  private final List<Variable> outputs = new ArrayList<>();
  private final List<Expression> expressions = new ArrayList<>();

  public Projection(Variables variables) {
    this.variables = variables;
  }

  /** Passes columns of the input through. */
  public Projection keep(Iterable<Variable> columns) {
    for (Variable column : columns) {
      if (!known.containsKey(column)) {
        define(column, column);
      }
    }
    return this;
  }

  /** Whether some column holds the expression. */
  public boolean has(Expression expression) {
    return known.containsKey(expression);
  }

  /** Adds a column, even if another has the same value. */
  public Variable define(Variable output, Expression expression) {
    known.putIfAbsent(expression, output);
    outputs.add(output);
    expressions.add(expression);
    return output;
  }

  /** The column that holds the expression; a new one, unless it is there already. */
  public Variable column(Expression expression) {
    Variable output = known.get(expression);
    return output != null ? output : define(variables.like(expression), expression);
  }

  public Project over(Plan input) {
    return new Project(input, outputs, expressions);
  }
}
