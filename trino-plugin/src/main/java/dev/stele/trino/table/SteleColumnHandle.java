package dev.stele.trino.table;

import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Scan;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.type.DataType;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.type.Type;

/**
 * An output of a table handle's plan. A table's own column has the column's id as its variable's.
 *
 * @param type holds the variable's values as {@link TrinoTypes#of} its type would
 */
public record SteleColumnHandle(Variable variable, Type type) implements ColumnHandle {
  /** Tells the rows of one snapshot of a table apart. */
  public static final SteleColumnHandle ROW_ID =
      of(new Variable(Scan.ROW_ID, "$row_id", DataType.BIGINT));

  public static SteleColumnHandle of(Variable variable) {
    return new SteleColumnHandle(variable, TrinoTypes.of(variable.type()));
  }

  public static SteleColumnHandle of(ColumnDescriptor column) {
    return of(new Variable(column.id(), column.name(), column.type()));
  }

  /** Ignores Trino's type, which for computed text has a length that the variable does not tell. */
  @Override
  public boolean equals(Object other) {
    return other instanceof SteleColumnHandle column
        && variable.equals(column.variable)
        && variable.type().equals(column.variable.type());
  }

  @Override
  public int hashCode() {
    return variable.hashCode();
  }

  @Override
  public String toString() {
    return variable.name();
  }
}
