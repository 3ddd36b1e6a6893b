package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Sort;
import java.util.List;

/**
 * The first rows in some order.
 *
 * @param outputs the input's columns that are kept, the keys among them
 * @param limit at least 1; Long.MAX_VALUE for a full sort
 */
public record TopN(PhysicalPlan input, List<Variable> outputs, List<Sort.Key> keys, long limit)
    implements PhysicalPlan {
  @Override
  public List<PhysicalPlan> inputs() {
    return List.of(input);
  }

  @Override
  public String describe() {
    return (limit == Long.MAX_VALUE ? "Sort" : "Top " + limit) + " by " + Explain.list(keys);
  }
}
