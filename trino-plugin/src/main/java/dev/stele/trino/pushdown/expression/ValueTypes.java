package dev.stele.trino.pushdown.expression;

import dev.stele.api.type.DataType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.SmallintType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TinyintType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarcharType;
import org.jspecify.annotations.Nullable;

/** The Stele types in which Trino's values are computed. */
final class ValueTypes {
  private ValueTypes() {}

  /** Null if no type both holds and compares the values as Trino does. */
  static @Nullable DataType of(Type type) {
    return switch (type) {
      case BooleanType _ -> DataType.BOOLEAN;
      case TinyintType _ -> DataType.TINYINT;
      case SmallintType _ -> DataType.SMALLINT;
      case IntegerType _ -> DataType.INT;
      case BigintType _ -> DataType.BIGINT;
      case RealType _ -> DataType.FLOAT;
      case DoubleType _ -> DataType.DOUBLE;
      case DecimalType decimal -> DataType.decimal(decimal.getPrecision(), decimal.getScale());
      case DateType _ -> DataType.DATE;
      case TimestampType time when time.isShort() -> DataType.datetime(time.getPrecision());
      case VarcharType _ -> DataType.STRING;
      default -> null;
    };
  }
}
