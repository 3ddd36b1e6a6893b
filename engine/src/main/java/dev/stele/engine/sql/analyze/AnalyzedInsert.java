package dev.stele.engine.sql.analyze;

import dev.stele.api.plan.Plan;
import dev.stele.api.table.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT.
 *
 * @param partitionIds the partitions that may take rows; empty for all
 * @param overwrite whether the rows replace all that those partitions hold
 * @param columns the table column that each of the source's outputs fills, as the table spells it
 * @param source for VALUES, a {@link dev.stele.api.plan.Values} that has the columns' types; a
 *     query keeps its own types, which the load converts
 */
public record AnalyzedInsert(
    TableName table,
    List<Long> partitionIds,
    boolean overwrite,
    @Nullable String label,
    List<String> columns,
    Plan source)
    implements AnalyzedStatement {
  public AnalyzedInsert {
    partitionIds = List.copyOf(partitionIds);
    columns = List.copyOf(columns);
  }
}
