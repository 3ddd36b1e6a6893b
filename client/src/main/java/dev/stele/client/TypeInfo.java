package dev.stele.client;

import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import java.sql.DatabaseMetaData;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The types that a column can have, as JDBC's getTypeInfo and Flight SQL's like it list them. */
public final class TypeInfo {
  private TypeInfo() {}

  /** A row for each, in JDBC's order and under its column names. What is left out is NULL. */
  public static List<Map<String, Object>> rows() {
    return Stream.of(
            DataType.BOOLEAN,
            DataType.TINYINT,
            DataType.SMALLINT,
            DataType.INT,
            DataType.BIGINT,
            DataType.FLOAT,
            DataType.DOUBLE,
            DataType.decimal(DataType.MAX_DECIMAL_PRECISION, 0),
            DataType.LARGEINT,
            DataType.DATE,
            DataType.datetime(DataType.MAX_DATETIME_PRECISION),
            DataType.timestamptz(DataType.MAX_DATETIME_PRECISION),
            DataType.character(DataType.MAX_CHAR_BYTES),
            DataType.varchar(DataType.MAX_VARCHAR_BYTES),
            DataType.STRING)
        .sorted(Comparator.comparingInt(type -> JdbcType.of(type).code()))
        .map(TypeInfo::row)
        .toList();
  }

  private static Map<String, Object> row(DataType widest) {
    TypeKind kind = widest.kind();
    Map<String, Object> row = new HashMap<>();
    row.put("TYPE_NAME", JdbcType.name(widest));
    row.put("DATA_TYPE", JdbcType.of(widest).code());
    row.put("SQL_DATA_TYPE", JdbcType.of(widest).code());
    row.put("PRECISION", widest.displaySize());
    row.put("NULLABLE", DatabaseMetaData.typeNullable);
    row.put("CASE_SENSITIVE", kind.isText());
    row.put("SEARCHABLE", DatabaseMetaData.typeSearchable);
    row.put("UNSIGNED_ATTRIBUTE", false);
    row.put("FIXED_PREC_SCALE", false);
    row.put("AUTO_INCREMENT", false);
    row.put("MINIMUM_SCALE", 0);
    row.put("MAXIMUM_SCALE", kind.isText() ? 0 : widest.precision());
    if (kind.isNumeric()) {
      row.put("NUM_PREC_RADIX", 10);
    } else if (kind != TypeKind.BOOLEAN) {
      row.put("LITERAL_PREFIX", "'");
      row.put("LITERAL_SUFFIX", "'");
    }
    if (widest.precision() > 0) {
      row.put(
          "CREATE_PARAMS",
          kind == TypeKind.DECIMAL ? "precision,scale" : kind.isText() ? "length" : "precision");
    }
    return row;
  }
}
