package dev.stele.engine.metadata;

/**
 * A consumer's step through a partition. The log takes it only in the consumer's epoch and from the
 * offset that it has on record, which is what makes each message land once.
 */
public record Advance(long jobId, int partition, long epoch, long from, JobPartition.Progress to) {}
