package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Scan;
import dev.stele.api.plan.Sort;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /** The scan beneath it whose blocks can be ruled out by the first key, if there is one. */
  public @Nullable TableScan prunedScan() {
    PhysicalPlan below = input;
    while (below instanceof Projection || below instanceof Selection) {
      below = below.inputs().getFirst();
    }
    Variable key = keys.getFirst().variable();
    return limit < Long.MAX_VALUE
            && !key.type().kind().isNested()
            && below instanceof TableScan scan
            && scan.pruning()
            && scan.outputs().contains(key)
            && scan.scan().columnId(key) != Scan.ROW_ID
        ? scan
        : null;
  }

  @Override
  public String describe() {
    return (limit == Long.MAX_VALUE ? "Sort" : "Top " + limit) + " by " + Explain.list(keys);
  }
}
