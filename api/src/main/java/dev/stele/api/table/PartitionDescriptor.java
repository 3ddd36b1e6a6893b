package dev.stele.api.table;

import java.util.List;

/**
 * A partition of a table.
 *
 * @param tabletIds one for each bucket, in bucket order
 */
public record PartitionDescriptor(
    long id, String name, PartitionBounds bounds, List<Long> tabletIds, Placement placement) {
  public PartitionDescriptor {
    tabletIds = List.copyOf(tabletIds);
  }

  /** A partition with the default placement. */
  public PartitionDescriptor(long id, String name, PartitionBounds bounds, List<Long> tabletIds) {
    this(id, name, bounds, tabletIds, Placement.DEFAULT);
  }

  public PartitionDescriptor withName(String newName) {
    return new PartitionDescriptor(id, newName, bounds, tabletIds, placement);
  }

  public PartitionDescriptor withTabletIds(List<Long> newTabletIds) {
    return new PartitionDescriptor(id, name, bounds, newTabletIds, placement);
  }

  public PartitionDescriptor withPlacement(Placement newPlacement) {
    return new PartitionDescriptor(id, name, bounds, tabletIds, newPlacement);
  }
}
