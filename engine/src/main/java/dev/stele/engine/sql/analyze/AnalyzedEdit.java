package dev.stele.engine.sql.analyze;

import dev.stele.api.plan.Plan;
import dev.stele.api.table.TableDescriptor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE or a DELETE, which removes stored rows and for an UPDATE writes their successors.
 *
 * @param columns the table column that each of the source's leading outputs fills; none for a
 *     DELETE
 * @param source the new values, in their own types, and then the id of the row that they replace. A
 *     row comes more than once only if a join gives it different values
 */
public record AnalyzedEdit(
    TableDescriptor table, @Nullable String label, List<String> columns, Plan source)
    implements AnalyzedStatement {
  public AnalyzedEdit {
    columns = List.copyOf(columns);
  }
}
