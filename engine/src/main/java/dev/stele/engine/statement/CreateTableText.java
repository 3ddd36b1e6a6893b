package dev.stele.engine.statement;

import static java.util.stream.Collectors.joining;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDefault;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.BoundsText;
import dev.stele.engine.sql.parse.Lexer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes the CREATE TABLE statement that makes a table again. */
final class CreateTableText {
  private CreateTableText() {}

  static String of(TableDescriptor table) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "CREATE TABLE "
            + Lexer.quoteName(table.name().table())
            + block(table.columns().stream().map(CreateTableText::column))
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
          "PARTITION BY "
              + partitioning.kind()
              + names(table, partitioning.columnIds())
              + block(table.partitions().stream().map(partition -> partition(table, partition))));
    }
    lines.add(distribution(table, table.distribution().buckets()));
    lines.add(
        "PROPERTIES"
            + block(
                table.properties().entrySet().stream()
                    .sorted(Map.Entry.comparingByKey())
                    .map(entry -> string(entry.getKey()) + " = " + string(entry.getValue()))));
    return String.join("\n", lines);
  }

  /** A default as DESCRIBE shows it, without quotes. */
  static String defaultText(ColumnDescriptor column, ColumnDefault value) {
    return switch (value) {
      case ColumnDefault.Constant(Literal constant) -> constant.text();
      case ColumnDefault.CurrentTime _ ->
          String.valueOf(TableDefinition.currentTimeKeyword(column.type()));
    };
  }

  private static String column(ColumnDescriptor column) {
    StringBuilder text = new StringBuilder(Lexer.quoteName(column.name()));
    text.append(' ').append(column.type()).append(column.nullable() ? " NULL" : " NOT NULL");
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

  private static String partition(TableDescriptor table, PartitionDescriptor partition) {
    int buckets = partition.tabletIds().size();
    return "PARTITION "
        + Lexer.quoteName(partition.name())
        + (table.partitioning().kind() == Partitioning.Kind.LIST ? " VALUES IN " : " VALUES ")
        + BoundsText.of(partition.bounds())
        + (buckets == table.distribution().buckets() ? "" : " " + distribution(table, buckets));
  }

  private static String distribution(TableDescriptor table, int buckets) {
    List<Integer> columnIds = table.distribution().columnIds();
    String method = columnIds.isEmpty() ? "RANDOM" : "HASH" + names(table, columnIds);
    return "DISTRIBUTED BY " + method + " BUCKETS " + buckets;
  }

  private static String names(TableDescriptor table, List<Integer> columnIds) {
    return columnIds.stream()
        .map(id -> Lexer.quoteName(table.column(id).name()))
        .collect(joining(", ", "(", ")"));
  }

  private static String block(Stream<String> items) {
    return items.map(item -> "\n  " + item).collect(joining(",", " (", "\n)"));
  }

  private static String string(String text) {
    return Literal.of(text).toString();
  }
}
