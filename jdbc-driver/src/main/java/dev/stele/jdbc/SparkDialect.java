package dev.stele.jdbc;

import dev.stele.client.define.Sql;
import java.sql.Types;
import java.util.Map;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.jdbc.JdbcDialects;
import org.apache.spark.sql.jdbc.JdbcType;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/**
 * Tells Spark's JDBC source how to write Stele's SQL. Left alone it puts names in double quotes,
 * which make strings, and so would read each column as its own name.
 */
final class SparkDialect extends JdbcDialect {
  private static final long serialVersionUID = 1;

  /** By Spark's name, the types that it would give a name that Stele lacks. */
  private static final Map<String, JdbcType> TYPES =
      Map.of(
          "boolean", new JdbcType("BOOLEAN", Types.BOOLEAN),
          "byte", new JdbcType("TINYINT", Types.TINYINT),
          "float", new JdbcType("FLOAT", Types.FLOAT),
          "double", new JdbcType("DOUBLE", Types.DOUBLE),
          "string", new JdbcType("STRING", Types.VARCHAR),
          "timestamp", new JdbcType("DATETIME(6)", Types.TIMESTAMP),
          "timestamp_ntz", new JdbcType("DATETIME(6)", Types.TIMESTAMP));

  static void register() {
    JdbcDialects.registerDialect(new SparkDialect());
  }

  @Override
  public boolean canHandle(String url) {
    return url.startsWith(SteleDriver.SCHEME);
  }

  @Override
  public String quoteIdentifier(String name) {
    return Sql.name(name);
  }

  @Override
  public String escapeSql(String value) {
    return super.escapeSql(value.replace("\\", "\\\\"));
  }

  @Override
  public Option<JdbcType> getJDBCType(DataType type) {
    return Option.apply(TYPES.get(type.typeName()));
  }
}
