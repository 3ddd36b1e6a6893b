package dev.stele.api.type;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;

/**
 * A SQL type. Every type that is neither text nor floating point is held as an integer: BOOLEAN as
 * 0 or 1, DECIMAL unscaled, DATE as days and DATETIME as microseconds since 1970-01-01.
 *
 * @param precision the digits of a DECIMAL, the fraction digits of a DATETIME, or the most UTF-8
 *     bytes in a CHAR or VARCHAR; otherwise 0
 * @param scale the fraction digits of a DECIMAL; otherwise 0
 */
public record DataType(TypeKind kind, int precision, int scale) {
  public static final int MAX_DECIMAL_PRECISION = 38;
  public static final int MAX_DATETIME_PRECISION = 6;
  public static final int MAX_CHAR_BYTES = 255;
  public static final int MAX_VARCHAR_BYTES = 65_533;

  public static final DataType BOOLEAN = new DataType(TypeKind.BOOLEAN, 0, 0);
  public static final DataType TINYINT = new DataType(TypeKind.TINYINT, 0, 0);
  public static final DataType SMALLINT = new DataType(TypeKind.SMALLINT, 0, 0);
  public static final DataType INT = new DataType(TypeKind.INT, 0, 0);
  public static final DataType BIGINT = new DataType(TypeKind.BIGINT, 0, 0);
  public static final DataType LARGEINT = new DataType(TypeKind.LARGEINT, 0, 0);
  public static final DataType FLOAT = new DataType(TypeKind.FLOAT, 0, 0);
  public static final DataType DOUBLE = new DataType(TypeKind.DOUBLE, 0, 0);
  public static final DataType DATE = new DataType(TypeKind.DATE, 0, 0);
  public static final DataType STRING = new DataType(TypeKind.STRING, 0, 0);

  public DataType {
    switch (kind) {
      case DECIMAL -> checkRange("DECIMAL precision", precision, 1, MAX_DECIMAL_PRECISION);
      case DATETIME -> checkRange("DATETIME precision", precision, 0, MAX_DATETIME_PRECISION);
      case CHAR -> checkRange("CHAR length", precision, 1, MAX_CHAR_BYTES);
      case VARCHAR -> checkRange("VARCHAR length", precision, 1, MAX_VARCHAR_BYTES);
      default -> checkRange(kind + " precision", precision, 0, 0);
    }
    checkRange(kind + " scale", scale, 0, kind == TypeKind.DECIMAL ? precision : 0);
  }

  public static DataType decimal(int precision, int scale) {
    return new DataType(TypeKind.DECIMAL, precision, scale);
  }

  public static DataType datetime(int precision) {
    return new DataType(TypeKind.DATETIME, precision, 0);
  }

  public static DataType character(int bytes) {
    return new DataType(TypeKind.CHAR, bytes, 0);
  }

  public static DataType varchar(int bytes) {
    return new DataType(TypeKind.VARCHAR, bytes, 0);
  }

  /**
   * Whether values of the two types compare, and hash, as they are held, with no conversion: INT
   * with BIGINT or DECIMAL(9,0), CHAR with STRING, but not DATE with DATETIME.
   */
  public boolean sharesRepresentationWith(DataType other) {
    if (kind.isText()) {
      return other.kind.isText();
    }
    if (kind.isFloatingPoint()) {
      return other.kind.isFloatingPoint();
    }
    if (kind.isNumeric()) {
      return other.kind.isNumeric() && !other.kind.isFloatingPoint() && scale == other.scale;
    }
    return kind == other.kind;
  }

  /** The type as it is written in SQL. */
  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
      case DATETIME -> precision == 0 ? "DATETIME" : "DATETIME(" + precision + ")";
      case CHAR, VARCHAR -> kind + "(" + precision + ")";
      default -> kind.name();
    };
  }

  private static void checkRange(String what, int value, int least, int most) {
    if (value < least || value > most) {
      throw new SteleException(
          ErrorCode.INVALID_DEFINITION,
          what + " must be between " + least + " and " + most + ", but is " + value);
    }
  }
}
