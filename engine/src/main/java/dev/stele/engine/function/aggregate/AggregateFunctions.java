package dev.stele.engine.function.aggregate;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.plan.AggregateCall;
import dev.stele.api.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The aggregate functions, by name. */
public final class AggregateFunctions {
  private static final Map<String, AggregateFunction> FUNCTIONS =
      Map.of(
          AggregateCall.COUNT, new Count(),
          AggregateCall.SUM, new Sum(),
          AggregateCall.AVG, new Average(),
          AggregateCall.MIN, new OneOfTheValues(State.LEAST, false),
          AggregateCall.MAX, new OneOfTheValues(State.GREATEST, false),
          AggregateCall.ANY_VALUE, new OneOfTheValues(State.FIRST, false),
          AggregateCall.SINGLE_VALUE, new OneOfTheValues(State.FIRST, true));

  private AggregateFunctions() {}

  public static Set<String> names() {
    return FUNCTIONS.keySet();
  }

  /** Fails with TYPE_MISMATCH if the function does not take such arguments. */
  public static DataType resultType(String name, List<DataType> arguments) {
    return find(name)
        .resultType(arguments)
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.TYPE_MISMATCH,
                    arguments.stream()
                        .map(DataType::toString)
                        .collect(Collectors.joining(", ", name + "() cannot take (", ")"))));
  }

  /** The type that a connector states, if the function can give it, and otherwise SQL's. */
  public static DataType resultType(String name, List<DataType> arguments, DataType stated) {
    DataType own = resultType(name, arguments);
    return name.equals(AggregateCall.AVG) && Average.canGive(arguments.getFirst(), stated)
        ? stated
        : own;
  }

  static AggregateFunction find(String name) {
    AggregateFunction function = FUNCTIONS.get(name);
    if (function == null) {
      throw new SteleException(ErrorCode.FUNCTION_NOT_FOUND, "Unknown aggregate function " + name);
    }
    return function;
  }
}
