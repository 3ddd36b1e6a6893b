package dev.stele.engine.plan.prune;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.expression.InList;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Scan;
import dev.stele.api.table.IndexDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.function.scalar.MatchFunctions;
import dev.stele.engine.function.text.TextAnalysis;
import dev.stele.engine.function.text.TextQuery;
import dev.stele.engine.plan.rewrite.Predicates;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Turns simplified predicates over a scan's outputs into searches of its table's indexes. */
public record IndexPlanner(TableDescriptor table, Scan scan) {
  /** Nothing if no index can help. */
  public Optional<IndexSearch> plan(Expression predicate) {
    Set<Variable> read = Expressions.variables(predicate);
    if (read.size() == 1 && !hasMatch(predicate)) {
      Variable column = read.iterator().next();
      return Optional.ofNullable(AllowedValues.of(predicate).get(column))
          .flatMap(values -> ofValues(column, values, isDecidedByItsValues(predicate)));
    }
    if (!(predicate instanceof Call call)) {
      return Optional.empty();
    }
    return switch (call.function()) {
      case Operators.AND -> ofAll(call);
      case Operators.OR -> ofAny(call);
      case Operators.IS_TRUE -> plan(call.argument(0));
      case Operators.NOT -> ofMatch(call.argument(0), true);
      default -> ofMatch(call, false);
    };
  }

  /** A search for at least the rows whose value is in a set. */
  public Optional<IndexSearch> plan(Variable column, ValueSet values) {
    return ofValues(column, values, false);
  }

  private Optional<IndexSearch> ofValues(Variable column, ValueSet values, boolean exact) {
    List<IndexDescriptor> choices =
        Stream.concat(
                indexesOn(column, IndexDescriptor.Kind.INVERTED)
                    .filter(index -> !TextAnalysis.of(index).splitsWords()),
                indexesOn(column, IndexDescriptor.Kind.BLOOM)
                    .filter(_ -> ValueSearch.suitsBloomFilter(values)))
            .toList();
    return choices.isEmpty()
        ? Optional.empty()
        : Optional.of(new ValueSearch(choices, values, exact));
  }

  /** The limits on one column go together: two wide ranges may have a narrow one in common. */
  private Optional<IndexSearch> ofAll(Call and) {
    Map<Object, Set<Expression>> groups = new LinkedHashMap<>();
    for (Expression conjunct : Expressions.conjuncts(and)) {
      Set<Variable> read = Expressions.variables(conjunct);
      Object group = read.size() == 1 && !hasMatch(conjunct) ? read : conjunct;
      groups.computeIfAbsent(group, _ -> new LinkedHashSet<>()).add(conjunct);
    }
    List<IndexSearch> parts =
        planEach(groups.values().stream().map(List::copyOf).map(Expressions::and).toList());
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of(new IndexSearch.All(parts, parts.size() == groups.size()));
  }

  private Optional<IndexSearch> ofAny(Call or) {
    List<IndexSearch> parts = planEach(or.arguments());
    return parts.size() < or.arguments().size()
        ? Optional.empty()
        : Optional.of(new IndexSearch.Any(parts));
  }

  private List<IndexSearch> planEach(List<Expression> predicates) {
    return predicates.stream().flatMap(predicate -> plan(predicate).stream()).toList();
  }

  private Optional<IndexSearch> ofMatch(Expression predicate, boolean negated) {
    if (!(predicate instanceof Call call
        && MatchFunctions.isMatch(call.function())
        && call.argument(0) instanceof Variable column)) {
      return Optional.empty();
    }
    TextAnalysis analysis = MatchFunctions.analysis(call);
    return indexesOn(column, IndexDescriptor.Kind.INVERTED)
        .filter(index -> TextAnalysis.of(index).equals(analysis))
        .findFirst()
        .flatMap(
            index -> MatchFunctions.constantQuery(call).flatMap(q -> ofWords(index, q, negated)));
  }

  private static Optional<IndexSearch> ofWords(
      IndexDescriptor index, TextQuery query, boolean negated) {
    if (!query.termsDecide() && (negated || query.terms().isEmpty())) {
      return Optional.empty();
    }
    List<Literal> words = query.terms().stream().map(Literal::of).toList();
    boolean any = query.mode() == TextQuery.Mode.ANY;
    return Optional.of(new WordSearch(index, words, any, query.termsDecide(), negated));
  }

  private Stream<IndexDescriptor> indexesOn(Variable column, IndexDescriptor.Kind kind) {
    int columnId = scan.columnId(column);
    return table.indexes().stream()
        .filter(index -> index.columnId() == columnId && index.kind() == kind);
  }

  /** Whether {@link AllowedValues} gives no value for which the predicate is not TRUE. */
  private static boolean isDecidedByItsValues(Expression predicate) {
    return predicate instanceof InList
        || Predicates.isCall(predicate, Operators.EQUAL)
        || Predicates.isCall(predicate, Operators.IS_NULL);
  }

  private static boolean hasMatch(Expression predicate) {
    return predicate instanceof Call call
        && (MatchFunctions.isMatch(call.function())
            || call.arguments().stream().anyMatch(IndexPlanner::hasMatch));
  }
}
