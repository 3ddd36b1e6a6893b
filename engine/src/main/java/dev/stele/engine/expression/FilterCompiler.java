package dev.stele.engine.expression;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.InList;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.engine.function.scalar.Condition;
import dev.stele.engine.function.scalar.Interval;
import dev.stele.engine.function.scalar.Selections;
import dev.stele.engine.vector.PackedLongs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Compiles a predicate into the filter of the rows where it is TRUE, or of those where it is FALSE.
 * NOT only swaps the two, so no filter needs a vector of three-valued results.
 */
final class FilterCompiler {
  private final Layout layout;
  private final ValueCompiler values;

  FilterCompiler(Layout layout, ValueCompiler values) {
    this.layout = layout;
    this.values = values;
  }

  RowFilter compile(Expression predicate, boolean wanted) {
    Optional<Variable> text = layout.dictionaryColumn(predicate);
    if (text.isPresent()) {
      return DictionaryCache.filter(
          layout.indexOf(text.get()),
          ValueCompiler.forEntries(text.get()).filter(predicate, wanted));
    }
    if (predicate instanceof InList in && in.constants().stream().anyMatch(Literal::isNull)) {
      List<Literal> known = in.constants().stream().filter(each -> !each.isNull()).toList();
      return wanted ? compile(new InList(in.value(), known), true) : (_, _) -> 0;
    }
    if (!(predicate instanceof Call call)) {
      return test(predicate, wanted);
    }
    return switch (call.function()) {
      case Operators.TRUE_IF_FAILING -> Filters.allIfFailing(compile(call.argument(0), true));
      case Operators.NOT -> compile(call.argument(0), !wanted);
      case Operators.IS_TRUE -> {
        RowFilter holds = compile(call.argument(0), true);
        yield wanted ? holds : Filters.complement(holds);
      }
      case Operators.IS_NULL -> wanted ? isNull(call) : test(call, false);
      case Operators.AND, Operators.OR -> connect(call, wanted);
      default ->
          Operators.isComparison(call.function()) ? compare(call, wanted) : test(call, wanted);
    };
  }

  /** A packed page knows its NULL rows without reading its values. */
  private RowFilter isNull(Call call) {
    RowFilter unpacked = test(call, true);
    if (!(call.argument(0) instanceof Variable variable)) {
      return unpacked;
    }
    int column = layout.indexOf(variable);
    return (batch, out) ->
        batch.untouchedSource(column) instanceof PackedLongs page
            ? page.selectNulls(out)
            : unpacked.select(batch, out);
  }

  private RowFilter connect(Call call, boolean wanted) {
    List<Expression> terms = new ArrayList<>();
    flatten(call, call.function(), terms);
    if (call.function().equals(Operators.AND) != wanted) {
      return Filters.any(terms.stream().map(term -> compile(term, wanted)).toList());
    }
    List<RowFilter> filters = new ArrayList<>();
    Map<Integer, Integer> rangeOfColumn = new HashMap<>();
    for (Expression term : terms) {
      RowFilter filter = compile(term, wanted);
      Integer earlier =
          filter instanceof ColumnRange range
              ? rangeOfColumn.putIfAbsent(range.column(), filters.size())
              : null;
      if (earlier == null) {
        filters.add(filter);
      } else {
        filters.set(earlier, ((ColumnRange) filters.get(earlier)).intersect((ColumnRange) filter));
      }
    }
    return Filters.all(filters);
  }

  private static void flatten(Expression term, String connective, List<Expression> terms) {
    if (term instanceof Call call && call.function().equals(connective)) {
      call.arguments().forEach(argument -> flatten(argument, connective, terms));
    } else {
      terms.add(term);
    }
  }

  private RowFilter compare(Call call, boolean wanted) {
    String operator = wanted ? call.function() : Operators.complement(call.function());
    Expression left = call.argument(0);
    Expression right = call.argument(1);
    if (left instanceof Literal && !(right instanceof Literal)) {
      return compare(Call.predicate(Operators.mirror(operator), right, left), true);
    }
    if (left instanceof Variable column
        && right instanceof Literal literal
        && Interval.expresses(operator, literal)) {
      return new ColumnRange(layout.indexOf(column), Interval.of(operator, literal));
    }
    RowFilter unpacked = test(Call.predicate(operator, left, right), true);
    if (operator.equals(Operators.NOT_EQUAL)
        && left instanceof Variable column
        && right instanceof Literal literal
        && Interval.expresses(Operators.EQUAL, literal)) {
      return outside(layout.indexOf(column), Interval.of(Operators.EQUAL, literal), unpacked);
    }
    return unpacked;
  }

  private static RowFilter outside(int column, Interval interval, RowFilter unpacked) {
    return (batch, out) -> {
      if (!(batch.untouchedSource(column) instanceof PackedLongs page)) {
        return unpacked.select(batch, out);
      }
      int inside = interval.select(page, out, batch.scratch());
      return page.withoutNulls(
          out, Selections.complement(out, inside, batch.size(), out, batch.scratch()));
    };
  }

  private RowFilter test(Expression predicate, boolean wanted) {
    Evaluator value = values.compile(predicate);
    if (value instanceof KernelCall call && call.kernel() instanceof Condition condition) {
      return call.filter(condition, wanted);
    }
    Interval answer = Interval.of(Operators.EQUAL, Literal.of(wanted));
    return new KernelCall(answer, List.of(value), true).filter(answer, true);
  }
}
