package dev.stele.engine.sql.analyze;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.InList;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Aggregate;
import dev.stele.api.plan.AggregateCall;
import dev.stele.api.plan.Join;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Project;
import dev.stele.api.plan.Union;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds the outputs of a plan that cannot be NULL. Where it cannot tell, an output can. */
final class Nullability {
  private final Set<Variable> notNull;

  /** Takes the outputs of the plan's scans that are declared NOT NULL. */
  Nullability(Plan plan, Set<Variable> declaredNotNull) {
    notNull = new HashSet<>(declaredNotNull);
    visit(plan);
  }

  boolean isNullable(Variable output) {
    return !notNull.contains(output);
  }

  private void visit(Plan plan) {
    plan.inputs().forEach(this::visit);
    switch (plan) {
      case Project project -> {
        for (int i = 0; i < project.outputs().size(); i++) {
          note(project.outputs().get(i), neverNull(project.expressions().get(i)));
        }
      }
      case Aggregate aggregate -> {
        for (AggregateCall call : aggregate.calls()) {
          note(
              call.output(),
              call.function().equals(AggregateCall.COUNT)
                  || (!aggregate.keys().isEmpty() && notNull.containsAll(call.arguments())));
        }
      }
      case Join join -> visitJoin(join);
      case Union union -> {
        for (int i = 0; i < union.outputs().size(); i++) {
          int position = i;
          note(
              union.outputs().get(i),
              union.inputs().stream().allMatch(input -> neverNull(input.outputs().get(position))));
        }
      }
      default -> {}
    }
  }

  private void visitJoin(Join join) {
    if (join.mark() != null) {
      note(join.mark(), neverNull(join.condition()));
    }
    if (join.kind().keepsUnmatchedLeft()) {
      join.right().outputs().forEach(notNull::remove);
    }
    if (join.kind().keepsUnmatchedRight()) {
      join.left().outputs().forEach(notNull::remove);
    }
  }

  private void note(Variable variable, boolean neverNull) {
    if (neverNull) {
      notNull.add(variable);
    }
  }

  private boolean neverNull(Expression expression) {
    return switch (expression) {
      case Variable variable -> notNull.contains(variable);
      case Literal literal -> !literal.isNull();
      case InList in -> neverNull(in.value()) && in.constants().stream().noneMatch(Literal::isNull);
      case Call call -> neverNull(call.function(), call.arguments());
    };
  }

  private boolean neverNull(String function, List<Expression> arguments) {
    return switch (function) {
      case Operators.IS_NULL, Operators.IS_TRUE, Operators.NULL_SAFE_EQUAL -> true;
      case Operators.COALESCE -> arguments.stream().anyMatch(this::neverNull);
      case Operators.CASE ->
          IntStream.range(0, arguments.size())
              .filter(i -> i % 2 == 1 || i == arguments.size() - 1)
              .allMatch(i -> neverNull(arguments.get(i)));
      case Operators.AND,
          Operators.OR,
          Operators.NOT,
          Operators.ADD,
          Operators.SUBTRACT,
          Operators.MULTIPLY,
          Operators.NEGATE,
          Operators.CAST,
          Operators.LIKE ->
          arguments.stream().allMatch(this::neverNull);
      default -> Operators.isComparison(function) && arguments.stream().allMatch(this::neverNull);
    };
  }
}
