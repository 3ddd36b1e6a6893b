package dev.stele.engine.ingest;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.load.commit.Interruption;
import dev.stele.engine.metadata.JobPartition;
import dev.stele.engine.metadata.RoutineJob;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Keeps a thread for each partition that the metadata gives this node. Thread-safe. */
public final class Consumers implements AutoCloseable {
  public static final Duration INTERVAL = Duration.ofMillis(100);

  private final long self;
  private final Batches batches;
  private final Topic.Opener topics;
  private final Map<PartitionConsumer.Lead, Running> running = new HashMap<>();
  private boolean closed;

  private record Running(Stop stop, CompletableFuture<Void> end) {}

  /** No thread is interrupted, so a wait for a table's lock runs its course. */
  private static final class Stop implements Interruption {
    private volatile boolean asked;

    @Override
    public void check() {
      if (asked) {
        throw new SteleException(ErrorCode.CANCELLED, "The consumer was stopped.");
      }
    }
  }

  public Consumers(long self, Batches batches, Topic.Opener topics) {
    this.self = self;
    this.batches = batches;
    this.topics = topics;
  }

  /** Starts the consumers that are missing, and stops those that are not wanted. */
  public synchronized void adjust() {
    Set<PartitionConsumer.Lead> wanted = closed ? Set.of() : wanted();
    running.values().removeIf(each -> each.end().isDone());
    running.forEach((lead, each) -> each.stop().asked |= !wanted.contains(lead));
    wanted.forEach(lead -> running.computeIfAbsent(lead, this::start));
  }

  /** Stops every consumer, and waits for them. */
  @Override
  public synchronized void close() {
    closed = true;
    adjust();
    running.values().forEach(each -> each.end().exceptionally(_ -> null).join());
  }

  private Set<PartitionConsumer.Lead> wanted() {
    Set<PartitionConsumer.Lead> leads = new HashSet<>();
    for (RoutineJob job : batches.metadata().snapshot().jobs().all()) {
      for (JobPartition partition : job.partitions().values()) {
        if (partition.leader() == self && (job.isRunning() || !partition.isSealed())) {
          leads.add(new PartitionConsumer.Lead(job.id(), partition.number(), partition.epoch()));
        }
      }
    }
    return leads;
  }

  private Running start(PartitionConsumer.Lead lead) {
    Stop stop = new Stop();
    Thread.Builder thread =
        Thread.ofPlatform().daemon().name("stele-job-" + lead.jobId() + "-" + lead.partition());
    return new Running(
        stop,
        CompletableFuture.runAsync(
            new PartitionConsumer(lead, batches, topics, stop), thread::start));
  }
}
