package dev.stele.engine.ingest;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.JobPartition;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.RoutineCommand;
import dev.stele.engine.metadata.RoutineJob;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/** What a consumer does now and then, besides reading its messages. */
final class TopicWatch {
  private static final Duration INTERVAL = Duration.ofSeconds(2);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  /** A broker that has just started may not have heard of a topic. */
  private static final int MOST_MISSES = 3;

  private final Metadata metadata;
  private final Topic topic;
  private final PartitionConsumer.Lead lead;
  private long nextLook = System.nanoTime();
  private int misses;

  TopicWatch(Metadata metadata, Topic topic, PartitionConsumer.Lead lead) {
    this.metadata = metadata;
    this.topic = topic;
    this.lead = lead;
  }

  /** Reports the partition's offset. The job's first consumer also looks for new partitions. */
  void look(RoutineJob job, JobPartition partition) {
    if (System.nanoTime() - nextLook < 0) {
      return;
    }
    nextLook = System.nanoTime() + INTERVAL.toNanos();
    topic.report(partition.sealed().offset());
    if (partition.number() != Collections.min(job.partitions().keySet())) {
      return;
    }
    JobSource source = new JobSource(job.definition().source());
    Set<Integer> found = new HashSet<>(topic.partitions(PATIENCE));
    misses = found.isEmpty() ? misses + 1 : 0;
    if (misses == MOST_MISSES) {
      throw new SteleException(
          ErrorCode.INVALID_DEFINITION, "Kafka no longer has the topic '" + source.topic() + "'.");
    }
    found.removeAll(job.partitions().keySet());
    if (source.followsTopic() && !found.isEmpty()) {
      metadata.submit(
          new RoutineCommand.AddJobPartitions(
              job.id(), lead.partition(), lead.epoch(), topic.firstOffsets(found, PATIENCE)));
    }
  }
}
