package dev.stele.engine.function.aggregate;

import dev.stele.api.type.DataType;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.util.List;
import java.util.Optional;

/** {@code count}: the rows in which no argument is NULL. */
final class Count implements AggregateFunction {
  /** Subtracts the NULL rows from all rows. */
  static LongVector ofValues(Vector rows, Vector nullRows, Scratch scratch) {
    long[] all = ((LongVector) rows).values();
    long[] nulls = ((LongVector) nullRows).values();
    long[] counts = scratch.longs();
    for (int i = 0; i < rows.size(); i++) {
      counts[i] = all[i] - nulls[i];
    }
    return LongVector.of(rows.size(), counts, null);
  }

  @Override
  public Optional<DataType> resultType(List<DataType> arguments) {
    return Optional.of(DataType.BIGINT);
  }

  @Override
  public List<State> states(List<DataType> arguments) {
    return arguments.isEmpty() ? List.of(State.ROWS) : List.of(State.ROWS, State.NULL_ROWS);
  }

  @Override
  public Vector finish(
      List<Vector> states, List<DataType> arguments, DataType result, Scratch scratch) {
    return arguments.isEmpty() ? states.get(0) : ofValues(states.get(0), states.get(1), scratch);
  }
}
