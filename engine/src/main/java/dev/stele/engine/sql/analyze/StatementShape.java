package dev.stele.engine.sql.analyze;

import dev.stele.api.type.DataType;
import java.util.List;

/**
 * What a statement takes and gives.
 *
 * @param parameters for each {@code ?}, the type its place suggests, or STRING; a value of another
 *     type may still be bound
 * @param columns empty unless the statement is a query
 */
public record StatementShape(List<DataType> parameters, List<ResultColumn> columns) {
  public StatementShape {
    parameters = List.copyOf(parameters);
    columns = List.copyOf(columns);
  }
}
