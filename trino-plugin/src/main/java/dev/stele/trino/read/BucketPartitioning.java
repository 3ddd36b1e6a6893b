package dev.stele.trino.read;

import io.trino.spi.connector.ConnectorPartitioningHandle;

/** Stele's hash of some columns into this many buckets, whatever the table. */
public record BucketPartitioning(int buckets) implements ConnectorPartitioningHandle {}
