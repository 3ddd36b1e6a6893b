package dev.stele.engine.statement;

import static dev.stele.engine.statement.Listing.number;
import static dev.stele.engine.statement.Listing.text;
import static java.util.stream.Collectors.joining;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDefault;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.BoundsText;
import dev.stele.engine.metadata.PartitionRules;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.sql.analyze.ResultColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The listings that describe one table. Their columns have Doris's names. */
final class TableListings {
  private TableListings() {}

  static Listing definition(TableState state) {
    TableDescriptor table = state.descriptor();
    return Listing.of(
        List.of(text("Table"), text("Create Table")),
        Stream.of(
            List.of(Literal.of(table.name().table()), Literal.of(CreateTableText.of(table)))));
  }

  static Listing columns(TableState state) {
    TableDescriptor table = state.descriptor();
    return Listing.of(
        List.of(
            text("Field"),
            text("Type"),
            text("Null"),
            text("Key"),
            new ResultColumn("Default", DataType.STRING, true),
            text("Comment")),
        table.columns().stream().map(column -> column(table, column)));
  }

  static Listing partitions(TableState state) {
    return Listing.of(
        List.of(
            number("PartitionId"),
            text("PartitionName"),
            text("PartitionKey"),
            text("Range"),
            text("DistributionKey"),
            number("Buckets"),
            number("RowCount"),
            number("DataSize")),
        state.descriptor().partitions().stream().map(partition -> partition(state, partition)));
  }

  /** The tablets of the named partitions or, if there are none, of all. */
  static Listing tablets(TableState state, List<String> partitionNames) {
    TableDescriptor table = state.descriptor();
    List<PartitionDescriptor> partitions =
        partitionNames.isEmpty()
            ? table.partitions()
            : partitionNames.stream()
                .map(name -> PartitionRules.require(table, name))
                .distinct()
                .toList();
    List<List<Literal>> rows = new ArrayList<>();
    for (PartitionDescriptor partition : partitions) {
      for (int bucket = 0; bucket < partition.tabletIds().size(); bucket++) {
        long tabletId = partition.tabletIds().get(bucket);
        List<SegmentRef> segments = state.segments(tabletId);
        rows.add(
            List.of(
                Literal.of(tabletId),
                Literal.of(partition.name()),
                Literal.of(bucket),
                Literal.of(segments.size()),
                rowCount(segments),
                bytes(segments)));
      }
    }
    return new Listing(
        List.of(
            number("TabletId"),
            text("PartitionName"),
            number("Bucket"),
            number("SegmentCount"),
            number("RowCount"),
            number("DataSize")),
        rows);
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
        Literal.of(column.comment()));
  }

  private static List<Literal> partition(TableState state, PartitionDescriptor partition) {
    TableDescriptor table = state.descriptor();
    List<SegmentRef> segments =
        partition.tabletIds().stream().flatMap(id -> state.segments(id).stream()).toList();
    return List.of(
        Literal.of(partition.id()),
        Literal.of(partition.name()),
        names(table, table.partitioning().columnIds()),
        Literal.of(BoundsText.of(partition.bounds())),
        table.distribution().isRandom()
            ? Literal.of("RANDOM")
            : names(table, table.distribution().columnIds()),
        Literal.of(partition.tabletIds().size()),
        rowCount(segments),
        bytes(segments));
  }

  private static Literal names(TableDescriptor table, List<Integer> columnIds) {
    return Literal.of(columnIds.stream().map(id -> table.column(id).name()).collect(joining(", ")));
  }

  private static Literal rowCount(List<SegmentRef> segments) {
    return Literal.of(segments.stream().mapToLong(SegmentRef::rowCount).sum());
  }

  private static Literal bytes(List<SegmentRef> segments) {
    return Literal.of(segments.stream().mapToLong(SegmentRef::length).sum());
  }
}
