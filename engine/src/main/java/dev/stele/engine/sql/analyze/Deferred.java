package dev.stele.engine.sql.analyze;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.expression.Variable;
import dev.stele.api.type.DataType;
import dev.stele.engine.sql.subquery.Correlation;
import dev.stele.engine.sql.subquery.Subquery;
import dev.stele.engine.sql.subquery.Variables;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a clause's expressions that need operators of their own. A variable stands in for
 * each, until it is known which {@link Rows} it is computed for.
 */
final class Deferred {
  /** What a stand-in stands for. */
  sealed interface Part {}

  record OfSubquery(Subquery subquery, SqlNode node) implements Part {}

  /** A random value that its expression uses twice, and so must compute first. */
  record Once(Expression value) implements Part {}

  private final Variables variables;
  private final Map<Variable, Part> parts = new HashMap<>();

  Deferred(Variables variables) {
    this.variables = variables;
  }

  Variables variables() {
    return variables;
  }

  Variable add(Part part, DataType type) {
    Variable standIn = variables.create("subquery", type);
    parts.put(standIn, part);
    return standIn;
  }

  boolean isEmpty() {
    return parts.isEmpty();
  }

  @Nullable Part part(Variable variable) {
    return parts.get(variable);
  }

  /** Whether the expression, or a part that it defers, uses a variable that passes the test. */
  boolean uses(Expression expression, Predicate<Variable> test) {
    return Expressions.variables(expression).stream()
        .anyMatch(
            variable ->
                switch (parts.get(variable)) {
                  case null -> test.test(variable);
                  case Once once -> uses(once.value(), test);
                  case OfSubquery(Subquery subquery, _) ->
                      Correlation.variablesIn(subquery.plan()).stream().anyMatch(test)
                          || (subquery instanceof Subquery.Any any && uses(any.test(), test));
                });
  }
}
