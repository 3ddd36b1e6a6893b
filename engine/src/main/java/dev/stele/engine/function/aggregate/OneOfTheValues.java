package dev.stele.engine.function.aggregate;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.type.DataType;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.util.List;
import java.util.Optional;

/**
 * The functions that return one of their input values.
 *
 * @param choice which value
 * @param sole whether a group of several rows is an error
 */
record OneOfTheValues(State choice, boolean sole) implements AggregateFunction {
  @Override
  public Optional<DataType> resultType(List<DataType> arguments) {
    return arguments.size() == 1 ? Optional.of(arguments.getFirst()) : Optional.empty();
  }

  @Override
  public List<State> states(List<DataType> arguments) {
    return sole ? List.of(choice, State.ROWS) : List.of(choice);
  }

  @Override
  public Vector finish(
      List<Vector> states, List<DataType> arguments, DataType result, Scratch scratch) {
    if (sole && states.get(1) instanceof LongVector rows && rows.max() > 1) {
      throw new SteleException(
          ErrorCode.TOO_MANY_ROWS,
          "A scalar subquery must return at most one row, but returned " + rows.max());
    }
    return states.getFirst();
  }
}
