package dev.stele.engine.function.aggregate;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/** {@code sum}: exact for integers and decimals, and an error if the total does not fit. */
final class Sum implements AggregateFunction {
  private static final BigInteger DECIMAL_LIMIT =
      BigInteger.TEN.pow(DataType.MAX_DECIMAL_PRECISION);

  /** Returns the totals, having checked that they fit their type. */
  static Vector checked(Vector totals, DataType type, String function) {
    if (totals instanceof Int128Vector wide && type.kind() != TypeKind.LARGEINT) {
      for (int i = 0; i < wide.size(); i++) {
        if (!wide.isNull(i) && !fits(wide.high()[i], wide.low()[i], type)) {
          throw overflow(function, type);
        }
      }
    }
    return totals;
  }

  static SteleException overflow(String function, DataType type) {
    return new SteleException(
        ErrorCode.NUMERIC_OVERFLOW,
        "The result of %s() does not fit %s. Cast its argument to %s."
            .formatted(function, type, type.kind() == TypeKind.BIGINT ? "LARGEINT" : "DOUBLE"));
  }

  @Override
  public Optional<DataType> resultType(List<DataType> arguments) {
    if (arguments.size() != 1) {
      return Optional.empty();
    }
    DataType type = arguments.getFirst();
    return switch (type.kind()) {
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT -> Optional.of(DataType.BIGINT);
      case LARGEINT -> Optional.of(type);
      case FLOAT, DOUBLE -> Optional.of(DataType.DOUBLE);
      case DECIMAL -> Optional.of(DataType.decimal(DataType.MAX_DECIMAL_PRECISION, type.scale()));
      default -> Optional.empty();
    };
  }

  @Override
  public List<State> states(List<DataType> arguments) {
    return List.of(State.SUM);
  }

  @Override
  public Vector finish(
      List<Vector> states, List<DataType> arguments, DataType result, Scratch scratch) {
    return checked(states.getFirst(), result, "sum");
  }

  private static boolean fits(long high, long low, DataType type) {
    if (type.kind() == TypeKind.BIGINT) {
      return high == low >> 63;
    }
    // Anything under 2^126 has at most 38 digits.
    return high >> 62 == high >> 63
        || Int128Vector.toBigInteger(high, low).abs().compareTo(DECIMAL_LIMIT) < 0;
  }
}
