package dev.stele.engine.plan.rewrite;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.InList;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Aggregate;
import dev.stele.api.plan.AggregateCall;
import dev.stele.api.plan.Join;
import dev.stele.api.plan.JoinKind;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Project;
import dev.stele.api.plan.Scan;
import dev.stele.api.plan.Union;
import dev.stele.api.plan.Values;
import dev.stele.engine.expression.ExpressionCompiler;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.source.TableSources;
import java.util.List;
import java.util.Set;

/** Proves facts about NULL. Every answer of true is certain for the snapshot being read. */
public final class Nullability {
  private final TableSources tables;

  public Nullability(TableSources tables) {
    this.tables = tables;
  }

  /** Whether a predicate cannot be TRUE when all of these variables are NULL. */
  static boolean rejects(Expression predicate, Set<Variable> nulls) {
    if (!(predicate instanceof Call call)) {
      return becomesNull(predicate, nulls);
    }
    List<Expression> arguments = call.arguments();
    return switch (call.function()) {
      case Operators.AND -> arguments.stream().anyMatch(argument -> rejects(argument, nulls));
      case Operators.OR, Operators.IS_TRUE ->
          arguments.stream().allMatch(argument -> rejects(argument, nulls));
      case Operators.NOT ->
          call.argument(0) instanceof Call test && test.function().equals(Operators.IS_NULL)
              ? becomesNull(test.argument(0), nulls)
              : becomesNull(call, nulls);
      default -> becomesNull(call, nulls);
    };
  }

  /** Whether an expression over the outputs of some plans is never NULL. */
  boolean neverNull(Expression expression, List<Plan> inputs) {
    return switch (expression) {
      case Literal literal -> !literal.isNull();
      case Variable variable ->
          inputs.stream()
              .anyMatch(input -> input.outputs().contains(variable) && neverNull(variable, input));
      case InList in ->
          neverNull(in.value(), inputs) && in.constants().stream().noneMatch(Literal::isNull);
      case Call call ->
          switch (call.function()) {
            case Operators.IS_NULL, Operators.IS_TRUE, Operators.NULL_SAFE_EQUAL -> true;
            case Operators.AND, Operators.OR, Operators.NOT -> allNeverNull(call, inputs);
            default -> Operators.isComparison(call.function()) && allNeverNull(call, inputs);
          };
    };
  }

  private boolean allNeverNull(Call call, List<Plan> inputs) {
    return call.arguments().stream().allMatch(argument -> neverNull(argument, inputs));
  }

  private boolean neverNull(Variable output, Plan plan) {
    return switch (plan) {
      case Scan scan -> {
        TableSource table = tables.table(scan.table());
        int columnId = scan.columnId(output);
        yield !table.descriptor().column(columnId).nullable()
            || !table.statistics(columnId).range().hasNull();
      }
      case Values values -> {
        int column = values.outputs().indexOf(output);
        yield values.rows().stream().noneMatch(row -> row.get(column).isNull());
      }
      case Project project ->
          neverNull(project.expressions().get(project.outputs().indexOf(output)), plan.inputs());
      case Join join when join.kind() != JoinKind.INNER ->
          !join.kind().keepsUnmatchedRight() && neverNull(output, List.of(join.left()));
      case Aggregate aggregate when !aggregate.keys().contains(output) ->
          aggregate.calls().stream()
              .anyMatch(
                  call ->
                      call.output().equals(output) && call.function().equals(AggregateCall.COUNT));
      case Union union -> {
        int column = union.outputs().indexOf(output);
        yield union.inputs().stream().allMatch(arm -> neverNull(arm.outputs().get(column), arm));
      }
      default -> neverNull(output, plan.inputs());
    };
  }

  private static boolean becomesNull(Expression expression, Set<Variable> nulls) {
    return switch (expression) {
      case Variable variable -> nulls.contains(variable);
      case Literal literal -> literal.isNull();
      case InList in -> !in.constants().isEmpty() && becomesNull(in.value(), nulls);
      case Call call ->
          ExpressionCompiler.propagatesNull(call.function())
              && call.arguments().stream().anyMatch(argument -> becomesNull(argument, nulls));
    };
  }
}
