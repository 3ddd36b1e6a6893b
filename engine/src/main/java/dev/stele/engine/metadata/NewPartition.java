package dev.stele.engine.metadata;

import dev.stele.api.table.PartitionBounds;
import dev.stele.api.table.Placement;

/** A partition that has yet to be given its ids. */
public record NewPartition(String name, PartitionBounds bounds, int buckets, Placement placement) {
  /** Whether one table cannot have both this partition and one with that name and those bounds. */
  public boolean collides(String otherName, PartitionBounds otherBounds) {
    return name.equalsIgnoreCase(otherName) || bounds.overlaps(otherBounds);
  }
}
