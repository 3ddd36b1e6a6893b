package dev.stele.trino.pushdown;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Aggregate;
import dev.stele.api.plan.AggregateCall;
import dev.stele.api.plan.Join;
import dev.stele.api.plan.Limit;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Sort;
import dev.stele.api.scan.PlanEstimate;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Decides whether Stele should run an operator, which makes the plan one split that one node
 * finishes. Times are in that of one row passing through that split.
 *
 * @param cores those of all Trino's workers
 */
record Costs(Function<Plan, PlanEstimate> estimates, int cores) {
  /** So many rows take less time than a stage of a Trino query does to start. */
  private static final double FEW_ROWS = 100_000;

  /** The time for one of Trino's cores to take in a row, and shuffle, hash or sort it. */
  private static final double TRINO_ROW = 4;

  /** The time for the node that finishes the plan to hold a row, or send it to a backend. */
  private static final double GATHERED_ROW = 0.25;

  /** The time for a backend to serve a row, when it serves several splits at once. */
  private static final double SERVED_ROW = 0.25;

  /** How much larger than its larger input a join may be, given that estimates are rough. */
  private static final double MOST_GROWTH = 1.5;

  /** The pairs of rows that a join with no key compares in the time of one row. */
  private static final double PAIRS_PER_ROW = 100;

  private static final int NUMBER_BYTES = 16;
  private static final int TEXT_BYTES = 48;

  /** One operator may take this share of a node's memory, since Stele's do not spill. */
  private static final double MEMORY_SHARE = 0.5;

  boolean favours(Limit limit) {
    if (limit.count() <= FEW_ROWS) {
      return true;
    }
    double held = limit.input() instanceof Sort ? rows(limit) : 0;
    Plan input = limit.input() instanceof Sort sort ? sort.input() : limit.input();
    return favours(limit, List.of(input), held * backends(limit), held * width(limit.outputs()));
  }

  boolean favours(Aggregate aggregate) {
    List<AggregateCall> distinct =
        aggregate.calls().stream().filter(AggregateCall::distinct).toList();
    if (aggregate.keys().isEmpty() && distinct.isEmpty()) {
      return true;
    }
    double held = rows(aggregate);
    for (AggregateCall call : distinct) {
      List<Variable> keys =
          Stream.concat(aggregate.keys().stream(), call.arguments().stream()).distinct().toList();
      held += rows(new Aggregate(aggregate.input(), keys, List.of()));
    }
    double partial = Math.min(rows(aggregate.input()), held * backends(aggregate));
    return favours(aggregate, aggregate.inputs(), partial, held * width(aggregate.outputs()));
  }

  boolean favours(Join join) {
    double left = rows(join.left());
    double right = rows(join.right());
    if (rows(join) > Math.max(FEW_ROWS, MOST_GROWTH * Math.max(left, right))
        || (!hasKey(join) && left * right / PAIRS_PER_ROW > FEW_ROWS)) {
      return false;
    }
    Plan built = left < right ? join.left() : join.right();
    return favours(
        join, join.inputs(), rows(built) * backends(join), rows(built) * width(built.outputs()));
  }

  /**
   * Compares the two ways.
   *
   * @param gathered the rows that pass through the one node on the way to the result
   * @param heldBytes what that node keeps meanwhile
   */
  private boolean favours(Plan pushed, List<Plan> inputs, double gathered, double heldBytes) {
    PlanEstimate estimate = estimates.apply(pushed);
    double inStele = estimate.rows() + GATHERED_ROW * gathered;
    double inTrino = FEW_ROWS;
    for (Plan input : inputs) {
      double transfer = input.onlyScan().isPresent() ? SERVED_ROW / backends(pushed) : 1;
      inTrino += rows(input) * (transfer + TRINO_ROW / cores);
    }
    return inStele <= inTrino
        && heldBytes <= MEMORY_SHARE * (double) estimate.capacity().memoryBytes();
  }

  private double rows(Plan plan) {
    return estimates.apply(plan).rows();
  }

  private int backends(Plan plan) {
    return estimates.apply(plan).capacity().backends();
  }

  private static double width(List<Variable> columns) {
    return NUMBER_BYTES
        + columns.stream()
            .mapToInt(column -> column.type().kind().isText() ? TEXT_BYTES : NUMBER_BYTES)
            .sum();
  }

  private static boolean hasKey(Join join) {
    Set<Variable> left = Set.copyOf(join.left().outputs());
    Set<Variable> right = Set.copyOf(join.right().outputs());
    return Expressions.conjuncts(join.condition()).stream()
        .anyMatch(
            conjunct ->
                conjunct instanceof Call call
                    && (call.function().equals(Operators.EQUAL)
                        || call.function().equals(Operators.NULL_SAFE_EQUAL))
                    && call.arguments().stream().anyMatch(side -> readsOnly(side, left))
                    && call.arguments().stream().anyMatch(side -> readsOnly(side, right)));
  }

  private static boolean readsOnly(Expression expression, Set<Variable> side) {
    Set<Variable> read = Expressions.variables(expression);
    return !read.isEmpty() && side.containsAll(read);
  }
}
