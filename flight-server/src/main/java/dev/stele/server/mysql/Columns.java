package dev.stele.server.mysql;

import dev.stele.api.type.DataType;
import dev.stele.engine.sql.analyze.ResultColumn;
import java.util.List;

/** Describes the columns of a result. */
final class Columns {
  /** The collation {@code utf8mb4_general_ci}, which every client knows to be UTF-8. */
  static final int TEXT = 45;

  private static final int BINARY = 63;
  private static final int FIXED_FIELD_BYTES = 12;
  private static final int NOT_NULL = 1;
  private static final int ANY_DECIMALS = 31;
  private static final int BYTES_PER_CHARACTER = 4;

  /** MySQL cuts a longer name too. An expression is named by its text, which can be any length. */
  private static final int LONGEST_NAME = 255;

  private Columns() {}

  static void describe(List<ResultColumn> columns, int status, Answer answer) {
    for (ResultColumn column : columns) {
      DataType type = column.type();
      FieldType field = FieldType.of(type);
      // The catalog, the database, the table as named and as stored, and the column likewise.
      answer.begin().counted("def").count(0).count(0).count(0);
      String name = shortened(column.name());
      answer.counted(name).counted(name).count(FIXED_FIELD_BYTES);
      answer.integer(field == FieldType.TEXT ? TEXT : BINARY, 2).integer(length(type, field), 4);
      answer.integer(field.code, 1).integer(column.nullable() ? 0 : NOT_NULL, 2);
      answer.integer(decimals(type, field), 1).integer(0, 2).end();
    }
    answer.endOfList(status);
  }

  private static String shortened(String name) {
    return name.codePointCount(0, name.length()) <= LONGEST_NAME
        ? name
        : name.substring(0, name.offsetByCodePoints(0, LONGEST_NAME));
  }

  /** Clients take a TINYINT(1) for a truth value, and work out a decimal's precision from this. */
  private static long length(DataType type, FieldType field) {
    return switch (type.kind()) {
      case BOOLEAN -> 1;
      case DECIMAL -> type.precision() + (type.scale() > 0 ? 2 : 1);
      default ->
          field == FieldType.TEXT
              ? (long) Math.min(type.displaySize(), DataType.MAX_VARCHAR_BYTES)
                  * BYTES_PER_CHARACTER
              : type.displaySize();
    };
  }

  private static int decimals(DataType type, FieldType field) {
    return switch (field) {
      case FLOAT, DOUBLE -> ANY_DECIMALS;
      case DATETIME -> type.precision();
      default -> type.scale();
    };
  }
}
