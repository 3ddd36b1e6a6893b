package dev.stele.engine.plan.check;

import static dev.stele.engine.plan.check.PlanChecker.checkType;
import static dev.stele.engine.plan.check.PlanChecker.present;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.InList;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.api.type.DataType;
import dev.stele.engine.function.FunctionRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Types one operator's expressions again, by the rules that type SQL, so that no kernel meets
 * arguments that it was not written for. A call must state the type that those rules give it,
 * unless it is a cast or the arithmetic of {@link dev.stele.api.expression.PortableFunctions}.
 *
 * @param visible the new variable for each output of the operator's inputs
 * @param operatorDepth how many operators are above this one
 */
record ExpressionChecker(
    Map<Variable, Variable> visible, UnaryOperator<Literal> literals, int operatorDepth) {
  Expression value(Expression expression) {
    return check(expression, operatorDepth);
  }

  Expression predicate(Expression expression) {
    Expression checked = value(expression);
    checkType(
        "the condition " + checked.getClass().getSimpleName(), DataType.BOOLEAN, checked.type());
    return checked;
  }

  /** A filter's whole predicate may be one that only filters early. */
  Expression filter(Expression expression) {
    return expression instanceof Call call
            && Operators.TRUE_IF_FAILING.equals(call.function())
            && call.arguments().size() == 1
        ? Call.predicate(Operators.TRUE_IF_FAILING, predicate(call.argument(0)))
        : predicate(expression);
  }

  Variable variable(Variable variable) {
    Variable found = visible.get(present(variable, "a variable"));
    if (found == null) {
      throw PlanChecker.invalid(
          "variable %d, %s, is not an output of the operator's input"
              .formatted(variable.id(), variable));
    }
    checkType(variable, variable.type(), found.type());
    return found;
  }

  private Expression check(Expression expression, int depth) {
    PlanChecker.checkDepth(depth);
    return switch (present(expression, "an expression")) {
      case Variable variable -> variable(variable);
      case Literal literal -> literal(literal);
      case InList in -> {
        if (in.constants().isEmpty()) {
          throw PlanChecker.invalid("an IN list is empty");
        }
        in.constants().forEach(this::literal);
        yield FunctionRegistry.in(check(in.value(), depth + 1), in.constants());
      }
      case Call call -> call(call, depth);
    };
  }

  private Literal literal(Literal literal) {
    present(literal.type(), "a literal's type");
    return literals.apply(literal);
  }

  private Expression call(Call call, int depth) {
    String function = present(call.function(), "a call's function");
    DataType stated = present(call.type(), "a call's type");
    List<Expression> arguments = new ArrayList<>();
    for (Expression argument : call.arguments()) {
      arguments.add(check(argument, depth + 1));
    }
    if (function.equals(Operators.CAST)) {
      if (arguments.size() != 1) {
        throw PlanChecker.invalid("a cast has " + arguments.size() + " arguments");
      }
      return FunctionRegistry.cast(arguments.getFirst(), stated);
    }
    Expression typed = FunctionRegistry.retype(new Call(function, arguments, stated));
    checkType(call, stated, typed.type());
    return typed;
  }
}
