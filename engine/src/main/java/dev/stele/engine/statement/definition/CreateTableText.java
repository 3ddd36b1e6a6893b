package dev.stele.engine.statement.definition;

import static java.util.stream.Collectors.joining;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.Aggregation;
import dev.stele.api.table.ColumnDefault;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.Distribution;
import dev.stele.api.table.IndexDescriptor;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.Period;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.BoundsText;
import dev.stele.engine.sql.parse.Lexer;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Writes the CREATE TABLE statement that makes a table again. */
public final class CreateTableText {
  private CreateTableText() {}

  public static String of(TableDescriptor table, ZoneId zone) {
    return of(table, zone, DataType::toString, "\n");
  }

  /** MySQL's clients read it by lines, and expect all that follows the columns on the last. */
  public static String forMySql(TableDescriptor table, ZoneId zone) {
    return of(table, zone, CreateTableText::asInMySql, " ");
  }

  /** A type as MySQL writes it, if it has the like. Its clients know no other spelling. */
  private static String asInMySql(DataType type) {
    if (type.equals(DataType.STRING)) {
      return "text";
    }
    return type.depth() > DataType.INT.depth()
        ? type.toString()
        : type.toString().toLowerCase(Locale.ROOT);
  }

  private static String of(
      TableDescriptor table, ZoneId zone, Function<DataType, String> types, String gap) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "CREATE TABLE "
            + Lexer.quoteName(table.name().table())
            + block(
                Stream.concat(
                    table.visibleColumns().stream().map(column -> column(column, types)),
                    TableIndexes.of(table, IndexDescriptor.Kind.INVERTED)
                        .map(index -> index(table, index))),
                "\n")
            + " ENGINE=OLAP");
    if (table.keyCount() > 0) {
      List<Integer> key = table.keyColumns().stream().map(ColumnDescriptor::id).toList();
      lines.add(table.keyModel() + " KEY" + names(table, key));
    }
    if (!table.comment().isEmpty()) {
      lines.add("COMMENT " + string(table.comment()));
    }
    Partitioning partitioning = table.partitioning();
    if (partitioning.kind() != Partitioning.Kind.NONE) {
      lines.add(
          (partitioning.automatic() ? "AUTO " : "")
              + "PARTITION BY "
              + partitioning.kind()
              + partitionKey(table)
              + block(table.partitions().stream().map(each -> partition(table, each, zone)), gap));
    }
    Distribution usual = table.distribution();
    lines.add(distribution(table, usual.automatic() ? "AUTO" : Integer.toString(usual.buckets())));
    lines.add("PROPERTIES" + block(assignments(TableProperties.of(table, zone)), gap));
    return String.join(gap, lines);
  }

  /** A default as DESCRIBE shows it, without quotes. */
  public static String defaultText(ColumnDescriptor column, ColumnDefault value) {
    return switch (value) {
      case ColumnDefault.Constant(Literal constant) -> constant.text();
      case ColumnDefault.CurrentTime _ ->
          String.valueOf(ColumnDefinitions.currentTimeKeyword(column.type()));
    };
  }

  /** Properties in brackets, on one line. */
  public static String properties(Map<String, String> properties) {
    return assignments(properties).collect(joining(", ", "(", ")"));
  }

  private static String column(ColumnDescriptor column, Function<DataType, String> types) {
    StringBuilder text = new StringBuilder(Lexer.quoteName(column.name()));
    text.append(' ').append(types.apply(column.type()));
    if (column.aggregation() != Aggregation.NONE) {
      text.append(' ').append(column.aggregation());
    }
    text.append(column.nullable() ? " NULL" : " NOT NULL");
    ColumnDefault value = column.defaultValue();
    if (value != null) {
      String shown = defaultText(column, value);
      text.append(" DEFAULT ");
      text.append(value instanceof ColumnDefault.Constant ? string(shown) : shown);
    }
    if (!column.comment().isEmpty()) {
      text.append(" COMMENT ").append(string(column.comment()));
    }
    return text.toString();
  }

  private static String index(TableDescriptor table, IndexDescriptor index) {
    return "INDEX "
        + Lexer.quoteName(index.name())
        + " "
        + names(table, List.of(index.columnId()))
        + " USING INVERTED"
        + (index.properties().isEmpty() ? "" : " PROPERTIES" + properties(index.properties()))
        + (index.comment().isEmpty() ? "" : " COMMENT " + string(index.comment()));
  }

  private static String partitionKey(TableDescriptor table) {
    List<Integer> columnIds = table.partitioning().columnIds();
    Period period = table.partitioning().period();
    return period == null
        ? names(table, columnIds)
        : "(date_trunc(%s, '%s'))"
            .formatted(
                Lexer.quoteName(table.column(columnIds.getFirst()).name()),
                period.name().toLowerCase(Locale.ROOT));
  }

  private static String partition(
      TableDescriptor table, PartitionDescriptor partition, ZoneId zone) {
    int buckets = partition.tabletIds().size();
    Map<String, String> placement = Placements.properties(partition.placement(), zone);
    if (placement.equals(Placements.properties(table.placement(), zone))) {
      placement.clear();
    }
    int replicas = partition.placement().replicas();
    if (replicas != table.placement().replicas()) {
      placement.put(ReplicaProperties.ALLOCATION, ReplicaProperties.allocation(replicas));
    }
    return "PARTITION "
        + Lexer.quoteName(partition.name())
        + (table.partitioning().kind() == Partitioning.Kind.LIST ? " VALUES IN " : " VALUES ")
        + BoundsText.of(partition.bounds())
        + (placement.isEmpty() ? "" : " " + properties(placement))
        + (buckets == table.distribution().buckets()
            ? ""
            : " " + distribution(table, Integer.toString(buckets)));
  }

  private static Stream<String> assignments(Map<String, String> properties) {
    return properties.entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .map(entry -> string(entry.getKey()) + " = " + string(entry.getValue()));
  }

  private static String distribution(TableDescriptor table, String buckets) {
    List<Integer> columnIds = table.distribution().columnIds();
    String method = columnIds.isEmpty() ? "RANDOM" : "HASH" + names(table, columnIds);
    return "DISTRIBUTED BY " + method + " BUCKETS " + buckets;
  }

  private static String names(TableDescriptor table, List<Integer> columnIds) {
    return columnIds.stream()
        .map(id -> Lexer.quoteName(table.column(id).name()))
        .collect(joining(", ", "(", ")"));
  }

  private static String block(Stream<String> items, String gap) {
    return items.map(item -> gap + "  " + item).collect(joining(",", " (", gap + ")"));
  }

  private static String string(String text) {
    return Literal.of(text).toString();
  }
}
