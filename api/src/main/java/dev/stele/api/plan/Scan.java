package dev.stele.api.plan;

import dev.stele.api.expression.Variable;
import dev.stele.api.table.TableName;
import java.util.List;

/**
 * Reads columns of a table.
 *
 * @param columnIds the id of the table column behind each output
 */
public record Scan(TableName table, List<Variable> outputs, List<Integer> columnIds)
    implements Plan {
  /** The id of a BIGINT pseudo-column that tells the rows of one snapshot of the table apart. */
  public static final int ROW_ID = -1;

  public Scan {
    outputs = List.copyOf(outputs);
    columnIds = List.copyOf(columnIds);
    if (outputs.size() != columnIds.size()) {
      throw new IllegalArgumentException("A scan needs one column id for each output");
    }
  }

  /** The id of the table column behind an output. */
  public int columnId(Variable output) {
    return columnIds.get(outputs.indexOf(output));
  }

  @Override
  public List<Plan> inputs() {
    return List.of();
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return this;
  }
}
