package dev.stele.api.plan;

import dev.stele.api.expression.Variable;
import dev.stele.api.table.TableName;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads columns of a table.
 *
 * @param columnIds the id of the table column behind each output
 * @param partitionIds the only partitions to read; empty for all
 */
public record Scan(
    TableName table, List<Variable> outputs, List<Integer> columnIds, List<Long> partitionIds)
    implements Plan {
  /** The id of a BIGINT pseudo-column that tells the rows of one snapshot of the table apart. */
  public static final int ROW_ID = -1;

  public Scan {
    outputs = List.copyOf(outputs);
    columnIds = List.copyOf(columnIds);
    partitionIds = List.copyOf(partitionIds);
    if (outputs.size() != columnIds.size()) {
      throw new IllegalArgumentException("A scan needs one column id for each output");
    }
  }

  /** A scan of other columns of the same rows. */
  public Scan reading(List<Variable> newOutputs, List<Integer> newColumnIds) {
    return new Scan(table, newOutputs, newColumnIds, partitionIds);
  }

  /** This scan with one more column. */
  public Scan plus(Variable output, int columnId) {
    List<Variable> newOutputs = new ArrayList<>(outputs);
    List<Integer> newColumnIds = new ArrayList<>(columnIds);
    newOutputs.add(output);
    newColumnIds.add(columnId);
    return reading(newOutputs, newColumnIds);
  }

  public boolean reads(long partitionId) {
    return partitionIds.isEmpty() || partitionIds.contains(partitionId);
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
