package dev.stele.engine.statement;

import static dev.stele.engine.statement.Listing.number;
import static dev.stele.engine.statement.Listing.text;
import static java.util.stream.Collectors.joining;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.Aggregation;
import dev.stele.api.table.ColumnDefault;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.IndexDescriptor;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.Placement;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.BoundsText;
import dev.stele.engine.metadata.TableSize;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.statement.catalog.ViewText;
import dev.stele.engine.statement.definition.CreateTableText;
import dev.stele.engine.statement.definition.Placements;
import dev.stele.engine.statement.definition.ReplicaProperties;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The listings that describe one table. Their columns have Doris's names. */
final class TableListings {
  private TableListings() {}

  static Listing definition(TableState state, ZoneId zone, boolean forMySql) {
    TableDescriptor table = state.descriptor();
    return Listing.of(
        List.of(text("Table"), text("Create Table")),
        Stream.of(
            List.of(
                Literal.of(table.name().table()),
                Literal.of(
                    forMySql
                        ? CreateTableText.forMySql(table, zone)
                        : CreateTableText.of(table, zone)))));
  }

  static Listing definition(ViewDescriptor view) {
    return Listing.of(
        List.of(text("View"), text("Create View")),
        Stream.of(Listing.texts(view.name().table(), ViewText.statement(view))));
  }

  static Listing columns(TableDescriptor table, boolean hidden) {
    return Listing.of(
        List.of(
            text("Field"),
            text("Type"),
            text("Null"),
            text("Key"),
            new ResultColumn("Default", DataType.STRING, true),
            text("Extra"),
            text("Comment")),
        (hidden ? table.columns() : table.visibleColumns())
            .stream().map(column -> column(table, column)));
  }

  static Listing indexes(TableState state) {
    TableDescriptor table = state.descriptor();
    return Listing.of(
        Stream.of("Table", "Key_name", "Column_name", "Index_type", "Comment", "Properties")
            .map(Listing::text)
            .toList(),
        table.indexes().stream().map(index -> index(table, index)));
  }

  static Listing partitions(TableState state, Clock clock) {
    return Listing.of(
        List.of(
            number("PartitionId"),
            text("PartitionName"),
            text("PartitionKey"),
            text("Range"),
            text("DistributionKey"),
            number("Buckets"),
            number("RowCount"),
            number("DataSize"),
            new ResultColumn("StorageMedium", DataType.STRING, true),
            new ResultColumn("CooldownTime", DataType.datetime(0), true),
            number("ReplicationNum"),
            text("ReplicaAllocation")),
        state.descriptor().partitions().stream().map(each -> partition(state, each, clock)));
  }

  private static List<Literal> column(TableDescriptor table, ColumnDescriptor column) {
    ColumnDefault value = column.defaultValue();
    return List.of(
        Literal.of(column.name()),
        Literal.of(column.type().toString()),
        Literal.of(column.nullable() ? "Yes" : "No"),
        Literal.of(Boolean.toString(table.keyColumns().contains(column))),
        new Literal(
            DataType.STRING, value == null ? null : CreateTableText.defaultText(column, value)),
        Literal.of(extra(table, column)),
        Literal.of(column.comment()));
  }

  private static String extra(TableDescriptor table, ColumnDescriptor column) {
    List<String> words = new ArrayList<>();
    if (column.aggregation() != Aggregation.NONE) {
      words.add(column.aggregation().name());
    }
    if (Objects.equals(table.sequenceColumnId(), column.id())) {
      words.add("SEQUENCE");
    }
    table.indexes().stream()
        .filter(index -> index.columnId() == column.id())
        .map(TableListings::kind)
        .distinct()
        .forEach(words::add);
    return String.join(",", words);
  }

  private static List<Literal> index(TableDescriptor table, IndexDescriptor index) {
    return Stream.of(
            table.name().table(),
            index.name(),
            table.column(index.columnId()).name(),
            kind(index),
            index.comment(),
            index.properties().isEmpty() ? "" : CreateTableText.properties(index.properties()))
        .map(Literal::of)
        .toList();
  }

  private static String kind(IndexDescriptor index) {
    return switch (index.kind()) {
      case BLOOM -> "BLOOM_FILTER";
      case INVERTED -> "INVERTED";
    };
  }

  private static List<Literal> partition(
      TableState state, PartitionDescriptor partition, Clock clock) {
    TableDescriptor table = state.descriptor();
    TableSize size = TableSize.of(state, List.of(partition));
    Placement placement = partition.placement();
    return List.of(
        Literal.of(partition.id()),
        Literal.of(partition.name()),
        names(table, table.partitioning().columnIds()),
        Literal.of(BoundsText.of(partition.bounds())),
        table.distribution().isRandom()
            ? Literal.of("RANDOM")
            : names(table, table.distribution().columnIds()),
        Literal.of(partition.tabletIds().size()),
        Literal.of(size.rows()),
        Literal.of(size.bytes()),
        new Literal(
            DataType.STRING, placement.mediumAt(clock.millis()).map(Enum::name).orElse(null)),
        Placements.localTime(placement.cooldownMillis(), clock.getZone()),
        Literal.of(placement.replicas()),
        Literal.of(ReplicaProperties.allocation(placement.replicas())));
  }

  private static Literal names(TableDescriptor table, List<Integer> columnIds) {
    return Literal.of(columnIds.stream().map(id -> table.column(id).name()).collect(joining(", ")));
  }
}
