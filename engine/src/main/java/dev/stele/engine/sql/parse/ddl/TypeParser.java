package dev.stele.engine.sql.parse.ddl;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a column's type, with Doris's aliases and its defaults for missing lengths. */
final class TypeParser {
  private static final int BARE_DECIMAL_SCALE = 9;

  private TypeParser() {}

  static DataType type(DdlParser.TypeContext type, String column) {
    List<Integer> arguments = type.NUMBER().stream().map(Terms::integer).toList();
    String place = "In column '" + column + "', ";
    String name = Terms.keyword(type.getStart());
    TypeKind kind = kind(name);
    if (kind == null || type.nested() != null) {
      throw new Refusal(
          ErrorCode.NOT_SUPPORTED,
          type.getStart(),
          "%stype %s is not one of %s".formatted(place, name, Arrays.toString(TypeKind.values())));
    }
    if (arguments.size() > mostArguments(kind)) {
      throw Refusal.invalid(type.getStart(), place + type.getText() + " has too many parameters");
    }
    try {
      return arguments.isEmpty() ? bare(kind) : sized(kind, arguments);
    } catch (SteleException e) {
      throw Refusal.invalid(type.getStart(), place + e.getMessage());
    }
  }

  private static @Nullable TypeKind kind(String name) {
    return switch (name) {
      case "BOOL" -> TypeKind.BOOLEAN;
      case "INTEGER" -> TypeKind.INT;
      case "NUMERIC", "DECIMALV2", "DECIMALV3" -> TypeKind.DECIMAL;
      case "DATEV1", "DATEV2" -> TypeKind.DATE;
      case "DATETIMEV1", "DATETIMEV2" -> TypeKind.DATETIME;
      case "TEXT" -> TypeKind.STRING;
      default ->
          Arrays.stream(TypeKind.values())
              .filter(kind -> kind.name().equals(name))
              .findAny()
              .orElse(null);
    };
  }

  private static int mostArguments(TypeKind kind) {
    return switch (kind) {
      case DECIMAL -> 2;
      case DATETIME, CHAR, VARCHAR -> 1;
      default -> kind.isInteger() ? 1 : 0;
    };
  }

  private static DataType bare(TypeKind kind) {
    return switch (kind) {
      case DECIMAL -> DataType.decimal(DataType.MAX_DECIMAL_PRECISION, BARE_DECIMAL_SCALE);
      case CHAR -> DataType.character(1);
      case VARCHAR -> DataType.varchar(DataType.MAX_VARCHAR_BYTES);
      default -> new DataType(kind, 0, 0);
    };
  }

  /** The 11 of INT(11) is MySQL's display width, which means nothing here. */
  private static DataType sized(TypeKind kind, List<Integer> arguments) {
    return kind.isInteger()
        ? bare(kind)
        : new DataType(kind, arguments.getFirst(), arguments.size() > 1 ? arguments.get(1) : 0);
  }
}
