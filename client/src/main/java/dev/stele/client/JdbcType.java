package dev.stele.client;

import dev.stele.api.type.DataType;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.Struct;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.Map;

/**
 * How JDBC sees a Stele type.
 *
 * @param code one of {@link Types}
 * @param javaClass what {@code getObject} gives
 */
public record JdbcType(int code, Class<?> javaClass) {
  /** A type's name without its lengths. A nested one is given whole. */
  public static String name(DataType type) {
    return type.kind().isNested() ? type.toString() : type.kind().name();
  }

  public static JdbcType of(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> new JdbcType(Types.BOOLEAN, Boolean.class);
      case TINYINT -> new JdbcType(Types.TINYINT, Integer.class);
      case SMALLINT -> new JdbcType(Types.SMALLINT, Integer.class);
      case INT -> new JdbcType(Types.INTEGER, Integer.class);
      case BIGINT -> new JdbcType(Types.BIGINT, Long.class);
      case LARGEINT, DECIMAL -> new JdbcType(Types.DECIMAL, BigDecimal.class);
      case FLOAT -> new JdbcType(Types.REAL, Float.class);
      case DOUBLE -> new JdbcType(Types.DOUBLE, Double.class);
      case DATE -> new JdbcType(Types.DATE, Date.class);
      case DATETIME -> new JdbcType(Types.TIMESTAMP, Timestamp.class);
      case CHAR -> new JdbcType(Types.CHAR, String.class);
      case VARCHAR, STRING -> new JdbcType(Types.VARCHAR, String.class);
      case TIMESTAMPTZ -> new JdbcType(Types.TIMESTAMP_WITH_TIMEZONE, OffsetDateTime.class);
      case ARRAY -> new JdbcType(Types.ARRAY, Array.class);
      case MAP -> new JdbcType(Types.JAVA_OBJECT, Map.class);
      case STRUCT -> new JdbcType(Types.STRUCT, Struct.class);
      case UNSUPPORTED -> new JdbcType(Types.OTHER, Object.class);
    };
  }
}
