package dev.stele.trino.pushdown.expression;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.InList;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Aggregate;
import dev.stele.api.plan.AggregateCall;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Project;
import dev.stele.api.plan.Renumbering;
import dev.stele.api.plan.Scan;
import dev.stele.api.scan.PlanEstimate;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.trino.table.SteleColumnHandle;
import dev.stele.trino.table.SteleTableHandle;
import dev.stele.trino.table.TrinoValues;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Proves that no row of a plan makes an expression fail, from its types, from the least and
 * greatest value that each column has in the query's snapshot, and from the filters already pushed.
 *
 * <p>Trino does not say which of its own conditions guard an expression: it offers the {@code a /
 * b} of {@code CASE WHEN b <> 0 THEN a / b END} on its own. So Stele may compute only what is safe
 * for every row.
 */
public final class Bounds {
  private static final BigDecimal MOST_ROWS = BigDecimal.valueOf(Long.MAX_VALUE);

  private final Plan plan;
  private final Function<Plan, PlanEstimate> estimates;
  private final Map<Variable, Supplier<Span>> definitions = new HashMap<>();
  private final Map<Variable, Domain> domains = new HashMap<>();
  private final Map<Variable, Span> variables = new HashMap<>();
  private final IdentityHashMap<Call, Optional<Span>> calls = new IdentityHashMap<>();

  /** Asks for the estimate of a scan only if it comes to need it. */
  public Bounds(SteleTableHandle table, Function<Plan, PlanEstimate> estimates) {
    this.plan = table.plan();
    this.estimates = estimates;
    define(plan);
    // Stele may reorder the predicates around a join, but in a scan it runs those that can fail
    // last.
    if (table.isRowByRow()) {
      table
          .constraint()
          .getDomains()
          .orElse(Map.of())
          .forEach(
              (column, domain) -> domains.put(((SteleColumnHandle) column).variable(), domain));
    }
  }

  public boolean canFail(Expression expression) {
    return switch (expression) {
      case Variable _, Literal _ -> false;
      case InList in -> canFail(in.value());
      case Call call ->
          call.arguments().stream().anyMatch(this::canFail)
              || (isHeldAsInteger(call.type())
                  && unchecked(call).filter(Span.of(call.type())::contains).isEmpty());
    };
  }

  /**
   * Whether a running total stays within 128 bits, beyond which Trino carries on and Stele fails.
   */
  public boolean canSum(Expression value) {
    return value.type().kind() != TypeKind.DECIMAL
        || Span.of(DataType.LARGEINT)
            .contains(
                Span.within(
                    total(of(value), plan)
                        .magnitude()
                        .movePointRight(value.type().scale())
                        .add(BigDecimal.ONE)));
  }

  private Span of(Expression expression) {
    return switch (expression) {
      case Literal literal -> literal.isNull() ? Span.ZERO : Span.of(literal, literal);
      case Variable variable -> of(variable);
      case InList _ -> Span.of(DataType.BOOLEAN);
      case Call call ->
          unchecked(call).map(Span.of(call.type())::intersect).orElse(Span.of(call.type()));
    };
  }

  private Optional<Span> unchecked(Call call) {
    if (!calls.containsKey(call)) {
      calls.put(call, Optional.ofNullable(new CallBounds(this::of).of(call)));
    }
    return Objects.requireNonNull(calls.get(call));
  }

  private Span of(Variable variable) {
    Span known = variables.get(variable);
    if (known == null) {
      known = Span.of(variable.type());
      Supplier<Span> definition = definitions.get(variable);
      known = definition == null ? known : known.intersect(definition.get());
      Domain domain = domains.get(variable);
      known = domain == null ? known : narrowed(known, domain, variable.type());
      variables.put(variable, known);
    }
    return known;
  }

  private static Span narrowed(Span span, Domain domain, DataType type) {
    Span allowed = null;
    for (Range range : domain.getValues().getRanges().getOrderedRanges()) {
      BigDecimal step = BigDecimal.ONE.movePointLeft(type.scale());
      BigDecimal low =
          end(range.getLowValue(), type, range.isLowInclusive() ? BigDecimal.ZERO : step)
              .orElse(span.low());
      BigDecimal high =
          end(range.getHighValue(), type, range.isHighInclusive() ? BigDecimal.ZERO : step.negate())
              .orElse(span.high());
      if (low.compareTo(high) <= 0) {
        Span next = new Span(low, high, false);
        allowed = allowed == null ? next : allowed.union(next);
      }
    }
    return allowed == null ? span : span.intersect(allowed);
  }

  private static Optional<BigDecimal> end(Optional<Object> value, DataType type, BigDecimal step) {
    return value
        .flatMap(held -> TrinoValues.literal(type, held))
        .map(end -> Span.of(end, end).low().add(step));
  }

  private void define(Plan node) {
    node.inputs().forEach(this::define);
    switch (node) {
      case Scan scan ->
          scan.outputs().forEach(output -> definitions.put(output, () -> stored(scan, output)));
      case Project project -> {
        for (int i = 0; i < project.outputs().size(); i++) {
          Expression value = project.expressions().get(i);
          definitions.putIfAbsent(project.outputs().get(i), () -> of(value));
        }
      }
      case Aggregate aggregate ->
          aggregate
              .calls()
              .forEach(
                  call ->
                      definitions.put(call.output(), () -> aggregated(call, aggregate.input())));
      default -> {}
    }
  }

  private Span stored(Scan scan, Variable output) {
    PlanEstimate.Column column = estimate(scan).columns().get(scan.outputs().indexOf(output));
    Literal min = column.min();
    Literal max = column.max();
    return min == null || max == null || min.isNull() || max.isNull()
        ? Span.of(output.type())
        : Span.of(min, max);
  }

  private Span aggregated(AggregateCall call, Plan input) {
    return switch (call.function()) {
      case AggregateCall.COUNT -> total(Span.of(1, 1), input);
      case AggregateCall.SUM -> total(of(call.arguments().getFirst()), input);
      default -> {
        Span values = of(call.arguments().getFirst());
        yield new Span(values.low(), values.high(), false);
      }
    };
  }

  private Span total(Span values, Plan rows) {
    return values.combine(new Span(BigDecimal.ZERO, mostRows(rows), false), BigDecimal::multiply);
  }

  private BigDecimal mostRows(Plan node) {
    if (node instanceof Scan scan) {
      return BigDecimal.valueOf(estimate(scan).rows());
    }
    // An outer join, or an aggregate of nothing, has a row more than the product.
    return node.inputs().stream()
        .map(input -> mostRows(input).add(BigDecimal.ONE))
        .reduce(BigDecimal.ONE, BigDecimal::multiply)
        .min(MOST_ROWS);
  }

  /** Undoes a join's renumbering, so that all scans of a table share one answer. */
  private PlanEstimate estimate(Scan scan) {
    int offset = scan.columnIds().getFirst() - scan.outputs().getFirst().id();
    return estimates.apply(new Renumbering(offset).apply(scan));
  }

  private static boolean isHeldAsInteger(DataType type) {
    return !type.kind().isText() && !type.kind().isFloatingPoint();
  }
}
