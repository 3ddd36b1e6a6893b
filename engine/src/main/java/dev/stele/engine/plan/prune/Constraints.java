package dev.stele.engine.plan.prune;

import dev.stele.api.expression.Expression;
import dev.stele.api.plan.Scan;
import java.util.HashMap;
import java.util.Map;

/** The values that a wanted row may have in each column of a table. Other columns are free. */
public record Constraints(Map<Integer, ValueSet> byColumnId) {
  public static final Constraints NONE = new Constraints(Map.of());

  public static Constraints of(int columnId, ValueSet allowed) {
    return new Constraints(Map.of(columnId, allowed));
  }

  /** What a predicate over a scan's outputs implies. */
  public static Constraints of(Expression predicate, Scan scan) {
    Map<Integer, ValueSet> allowed = new HashMap<>();
    AllowedValues.of(predicate)
        .forEach(
            (column, values) -> allowed.merge(scan.columnId(column), values, ValueSet::intersect));
    return new Constraints(allowed);
  }

  public Constraints and(Constraints other) {
    Map<Integer, ValueSet> both = new HashMap<>(byColumnId);
    other.byColumnId.forEach(
        (columnId, values) -> both.merge(columnId, values, ValueSet::intersect));
    return new Constraints(both);
  }

  ValueSet allowed(int columnId) {
    return byColumnId.getOrDefault(columnId, ValueSet.ALL);
  }

  boolean allowNoRow() {
    return byColumnId.values().stream().anyMatch(values -> values.ranges().isEmpty());
  }
}
