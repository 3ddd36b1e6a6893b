package dev.stele.engine.metadata;

import dev.stele.api.table.PartitionDescriptor;
import java.util.Collection;
import java.util.List;

/**
 * How much some tablets hold.
 *
 * @param rows the live ones
 * @param bytes of the segments, with any deleted rows that they still have
 */
public record TableSize(long tablets, long rows, long bytes) {
  public static final TableSize NONE = new TableSize(0, 0, 0);

  public static TableSize of(TabletState tablet) {
    return new TableSize(
        1, tablet.liveRows(), tablet.refs().stream().mapToLong(SegmentRef::length).sum());
  }

  public static TableSize of(TableState table, List<PartitionDescriptor> partitions) {
    return partitions.stream()
        .flatMap(partition -> partition.tabletIds().stream())
        .map(id -> of(table.tablet(id)))
        .reduce(NONE, TableSize::plus);
  }

  public static TableSize of(Collection<TableState> tables) {
    return tables.stream()
        .map(table -> of(table, table.descriptor().partitions()))
        .reduce(NONE, TableSize::plus);
  }

  private TableSize plus(TableSize other) {
    return new TableSize(tablets + other.tablets, rows + other.rows, bytes + other.bytes);
  }
}
