package dev.stele.engine.metadata;

import dev.stele.api.table.PartitionBounds;

/** A partition that has yet to be given its ids. */
public record NewPartition(String name, PartitionBounds bounds, int buckets) {}
