package dev.stele.engine.load.transform;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.expression.Evaluator;
import dev.stele.engine.expression.ExpressionCompiler;
import dev.stele.engine.expression.RowFilter;
import dev.stele.engine.function.cast.Casts;
import dev.stele.engine.load.format.RowSink;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Computes a load's columns from its fields. Each step adds one column to a batch. A name that is a
 * column has that column's type from the step that gives it its value. Immutable.
 */
final class Derivation {
  private final boolean strict;
  private final List<Variable> layout = new ArrayList<>();
  private final Map<String, Variable> scope = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final List<Step> steps = new ArrayList<>();
  private final List<Condition> conditions = new ArrayList<>();
  private final int[] outputs;

  /** Converts a value to the type of its output. */
  private record Step(Expression value, Variable output) {}

  /** Keeps some of the rows once this many steps have run. */
  private record Condition(Expression test, int steps) {}

  Derivation(
      FieldPlan plan,
      List<String> fields,
      List<DataType> types,
      List<ColumnDescriptor> columns,
      Clauses.Binder binder) {
    Clauses clauses = plan.clauses();
    strict = clauses.strict();
    for (int i = 0; i < fields.size(); i++) {
      define(fields.get(i), types.get(i));
    }
    for (Variable field : List.copyOf(layout)) {
      // Otherwise it is enough that the load converts it.
      if (!strict || clauses.uses(field.name())) {
        add(field.name(), field, plan.target(field.name()));
      }
    }
    require(clauses.precedingFilter(), binder);
    for (Clauses.Assignment assignment : clauses.assignments()) {
      Expression value = binder.value(assignment.value().sql(), visible());
      add(assignment.name(), value, plan.column(assignment.name()));
    }
    Clauses.Formula deleteOn = clauses.deleteOn();
    if (deleteOn != null) {
      List<Expression> choice =
          List.of(binder.condition(deleteOn.sql(), visible()), Literal.of(1), Literal.of(0));
      Call sign = new Call(Operators.CASE, choice, Literal.of(0).type());
      add(ColumnDescriptor.DELETE_SIGN, sign, Optional.empty());
    }
    require(clauses.where(), binder);
    outputs =
        columns.stream().map(plan::source).map(scope::get).mapToInt(layout::indexOf).toArray();
  }

  /** The types in which it gives the load's columns. */
  List<DataType> types() {
    return Arrays.stream(outputs).mapToObj(at -> layout.get(at).type()).toList();
  }

  /** A sink for one thread. Its own errors name a batch's first row, whichever caused them. */
  RowSink into(RowSink next, Verdicts verdicts) {
    ExpressionCompiler compiler = new ExpressionCompiler(layout);
    List<Evaluator> values = steps.stream().map(step -> compiler.evaluator(step.value())).toList();
    List<RowFilter> filters = conditions.stream().map(it -> compiler.filter(it.test())).toList();
    return (fields, fieldsName) -> {
      Batch rows = fields;
      IntFunction<String> rowName = fieldsName;
      for (int step = 0, test = 0; rows.size() > 0; ) {
        if (test < filters.size() && conditions.get(test).steps() == step) {
          int[] kept = rows.scratch().ints();
          rows = rows.filter(kept, select(filters.get(test++), rows, kept, rowName));
          IntFunction<String> unfiltered = rowName;
          rowName = row -> unfiltered.apply(kept[row]);
        } else if (step < steps.size()) {
          Vector value = run(steps.get(step), values.get(step++), rows, rowName);
          rows = rows.concat(Batch.of(rows.size(), List.of(value), rows.scratch()));
        } else {
          next.append(rows.project(outputs), rowName);
          break;
        }
      }
      verdicts.unselect(fields.size() - rows.size());
    };
  }

  private void require(Clauses.@Nullable Formula formula, Clauses.Binder binder) {
    if (formula != null) {
      conditions.add(new Condition(binder.condition(formula.sql(), visible()), steps.size()));
    }
  }

  private Vector run(Step step, Evaluator evaluator, Batch rows, IntFunction<String> rowName) {
    try {
      Vector value = evaluator.evaluate(rows);
      DataType from = step.value().type();
      DataType to = step.output().type();
      // A lenient cast takes text to be UTF-8 already.
      return strict
          ? Casts.cast(value, from, to, rows.scratch())
          : Casts.castOrNull(
              Casts.cast(value, from, from, rows.scratch()), from, to, rows.scratch());
    } catch (SteleException e) {
      throw at(rowName, "column '" + step.output().name() + "'", e);
    }
  }

  private static int select(RowFilter filter, Batch rows, int[] kept, IntFunction<String> rowName) {
    try {
      return filter.select(rows, kept);
    } catch (SteleException e) {
      throw at(rowName, "in the condition", e);
    }
  }

  private static SteleException at(IntFunction<String> rowName, String part, SteleException cause) {
    return new SteleException(
        cause.code(), "At %s, %s: %s".formatted(rowName.apply(0), part, cause.getMessage()), cause);
  }

  private void add(String name, Expression value, Optional<ColumnDescriptor> column) {
    DataType type = column.map(ColumnDescriptor::type).orElse(value.type());
    steps.add(new Step(value, define(name, type)));
  }

  private Variable define(String name, DataType type) {
    Variable variable = new Variable(layout.size(), name, type);
    layout.add(variable);
    scope.put(name, variable);
    return variable;
  }

  private List<Variable> visible() {
    return List.copyOf(scope.values());
  }
}
