package dev.stele.engine.plan.prune;

/**
 * A tablet, and its place in its table.
 *
 * @param buckets how many its partition has
 */
public record Tablet(long id, long partitionId, int bucket, int buckets) {}
