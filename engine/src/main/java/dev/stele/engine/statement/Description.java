package dev.stele.engine.statement;

import dev.stele.api.type.DataType;
import java.util.List;

/**
 * What a statement takes and gives.
 *
 * @param parameters the type of each {@code ?}, in order
 * @param columns none if the statement gives a count and not rows
 */
public record Description(List<DataType> parameters, List<ResultColumn> columns) {
  public Description {
    parameters = List.copyOf(parameters);
    columns = List.copyOf(columns);
  }
}
