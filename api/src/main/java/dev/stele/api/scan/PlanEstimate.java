package dev.stele.api.scan;

import dev.stele.api.expression.Literal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The optimizer's guess at a plan's rows.
 *
 * @param columns one for each output
 */
public record PlanEstimate(double rows, List<Column> columns, Capacity capacity) {
  /**
   * What the cluster has to run the plan with.
   *
   * @param memoryBytes what the node that answered shares among its queries and loads
   */
  public record Capacity(int backends, long memoryBytes) {}

  /**
   * One output's values. Deleted rows may still have a part in them, and null means unknown. No
   * value of a scan lies outside the bounds.
   *
   * @param distinctValues other than NULL
   */
  public record Column(
      double distinctValues,
      @Nullable Double nullFraction,
      @Nullable Literal min,
      @Nullable Literal max) {}

  public PlanEstimate {
    columns = List.copyOf(columns);
  }
}
