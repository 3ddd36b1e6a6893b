package dev.stele.api.table;

import java.util.List;

/**
 * A partition of a table.
 *
 * @param tabletIds one for each bucket, in bucket order
 */
public record PartitionDescriptor(
    long id, String name, PartitionBounds bounds, List<Long> tabletIds) {
  public PartitionDescriptor {
    tabletIds = List.copyOf(tabletIds);
  }
}
