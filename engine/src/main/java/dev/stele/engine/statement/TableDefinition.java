package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDefault;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.Distribution;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.api.type.TypeKind;
import dev.stele.engine.function.cast.ValueParser;
import dev.stele.engine.sql.parse.ddl.TableSyntax;
import dev.stele.engine.sql.parse.ddl.ValueSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks a CREATE TABLE, all but its partitions, and fills in what it leaves out. */
final class TableDefinition {
  private static final int MAX_COLUMNS = 2_048;
  private static final int MAX_BUCKETS = 1_024;
  private static final int DEFAULT_BUCKETS = 10;
  private static final int DEFAULT_KEY_COLUMNS = 3;

  private TableDefinition() {}

  /** The table, without its id and its partitions. */
  static TableDescriptor describe(TableName name, TableSyntax syntax) {
    List<ColumnDescriptor> columns = columns(syntax.columns());
    int keyCount = keyCount(syntax, columns);
    return new TableDescriptor(
        0,
        name,
        columns,
        KeyModel.DUPLICATE,
        keyCount,
        partitioning(syntax.partitions(), columns),
        syntax.buckets() == null
            ? new Distribution(List.of(), 1)
            : distribution(syntax.buckets(), columns, DEFAULT_BUCKETS),
        List.of(),
        keyCount == 0 && defaultKeyCount(columns) > 0
            ? Map.of(TableProperties.REPLICATION_NUM, "1", TableProperties.WITHOUT_KEYS, "true")
            : Map.of(TableProperties.REPLICATION_NUM, "1"),
        syntax.comment());
  }

  static Distribution distribution(
      TableSyntax.Buckets syntax, List<ColumnDescriptor> columns, int defaultBuckets) {
    int buckets = syntax.count() == null ? defaultBuckets : syntax.count();
    if (buckets < 1 || buckets > MAX_BUCKETS) {
      throw new SteleException(
          buckets < 1 ? ErrorCode.INVALID_DEFINITION : ErrorCode.LIMIT_EXCEEDED,
          "BUCKETS must be between 1 and " + MAX_BUCKETS + ", but is " + buckets);
    }
    return new Distribution(ids(find("DISTRIBUTED BY", syntax.columns(), columns)), buckets);
  }

  /**
   * Parses a value of a column.
   *
   * @param place begins an error message, such as "In the DEFAULT"
   */
  static Literal parse(String text, String column, DataType type, String place) {
    try {
      return ValueParser.parse(text, type);
    } catch (SteleException e) {
      throw new SteleException(
          e.code(), "%s, column '%s': %s".formatted(place, column, e.getMessage()), e);
    }
  }

  static SteleException invalid(String message) {
    return new SteleException(ErrorCode.INVALID_DEFINITION, message);
  }

  private static List<ColumnDescriptor> columns(List<TableSyntax.Column> definitions) {
    if (definitions.size() > MAX_COLUMNS) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "A table may have at most %d columns, and this one has %d"
              .formatted(MAX_COLUMNS, definitions.size()));
    }
    Map<String, TableSyntax.Column> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    List<ColumnDescriptor> columns = new ArrayList<>();
    for (TableSyntax.Column column : definitions) {
      if (byName.put(Names.checked("column", column.name()), column) != null) {
        throw invalid("Two columns are named '" + column.name() + "'");
      }
      columns.add(
          new ColumnDescriptor(
              columns.size(),
              column.name(),
              column.type(),
              column.nullable(),
              defaultValue(column),
              column.comment()));
    }
    return columns;
  }

  private static @Nullable ColumnDefault defaultValue(TableSyntax.Column column) {
    DataType type = column.type();
    return switch (column.defaultValue()) {
      case null -> null;
      case ValueSyntax.Text(String text) ->
          new ColumnDefault.Constant(parse(text, column.name(), type, "In DEFAULT"));
      case ValueSyntax.Keyword word when word == ValueSyntax.Keyword.NULL && column.nullable() ->
          null;
      case ValueSyntax.Keyword word when word == currentTimeKeyword(type) ->
          new ColumnDefault.CurrentTime();
      case ValueSyntax.Keyword word ->
          throw invalid(
              "Column '%s' is %s%s, so it cannot have DEFAULT %s"
                  .formatted(column.name(), type, column.nullable() ? "" : " NOT NULL", word));
    };
  }

  /** The way in which a column of this type names the time of the load; null if it cannot. */
  static ValueSyntax.@Nullable Keyword currentTimeKeyword(DataType type) {
    return switch (type.kind()) {
      case DATE -> ValueSyntax.Keyword.CURRENT_DATE;
      case DATETIME -> ValueSyntax.Keyword.CURRENT_TIMESTAMP;
      default -> null;
    };
  }

  private static int keyCount(TableSyntax syntax, List<ColumnDescriptor> columns) {
    if (syntax.key().isEmpty()) {
      boolean unsorted =
          Boolean.parseBoolean(syntax.properties().get(TableProperties.WITHOUT_KEYS));
      return unsorted ? 0 : defaultKeyCount(columns);
    }
    List<ColumnDescriptor> key = find("DUPLICATE KEY", syntax.key(), columns);
    for (int i = 0; i < key.size(); i++) {
      if (!key.get(i).equals(columns.get(i))) {
        throw invalid(
            "A key is the table's first columns, in order, but key column %d is '%s' and not '%s'"
                .formatted(i + 1, key.get(i).name(), columns.get(i).name()));
      }
    }
    return key.size();
  }

  /** As in Doris: the first few columns, ending before a float or STRING and after a VARCHAR. */
  private static int defaultKeyCount(List<ColumnDescriptor> columns) {
    int count = 0;
    while (count < Math.min(columns.size(), DEFAULT_KEY_COLUMNS)) {
      TypeKind kind = columns.get(count).type().kind();
      if (kind.isFloatingPoint() || kind == TypeKind.STRING) {
        break;
      }
      count++;
      if (kind == TypeKind.VARCHAR) {
        break;
      }
    }
    return count;
  }

  private static Partitioning partitioning(
      TableSyntax.Partitions syntax, List<ColumnDescriptor> columns) {
    List<ColumnDescriptor> chosen = find("PARTITION BY", syntax.columns(), columns);
    for (ColumnDescriptor column : chosen) {
      if (column.type().kind().isFloatingPoint()) {
        throw invalid(
            "Column '%s' is %s, which is not exact, so it cannot be a partition column"
                .formatted(column.name(), column.type()));
      }
    }
    return new Partitioning(syntax.kind(), ids(chosen));
  }

  private static List<ColumnDescriptor> find(
      String clause, List<String> names, List<ColumnDescriptor> columns) {
    List<ColumnDescriptor> found = new ArrayList<>();
    for (String name : names) {
      ColumnDescriptor column =
          columns.stream()
              .filter(candidate -> candidate.name().equalsIgnoreCase(name))
              .findAny()
              .orElseThrow(
                  () ->
                      new SteleException(
                          ErrorCode.COLUMN_NOT_FOUND,
                          clause + " names '" + name + "', which is not a column of the table"));
      if (found.contains(column)) {
        throw invalid(clause + " names column '" + name + "' twice");
      }
      found.add(column);
    }
    return found;
  }

  private static List<Integer> ids(List<ColumnDescriptor> columns) {
    return columns.stream().map(ColumnDescriptor::id).toList();
  }
}
