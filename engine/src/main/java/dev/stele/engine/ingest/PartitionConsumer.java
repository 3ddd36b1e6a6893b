package dev.stele.engine.ingest;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.load.commit.Interruption;
import dev.stele.engine.metadata.JobPartition;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.RoutineCommand;
import dev.stele.engine.metadata.RoutineJob;
import dev.stele.engine.metadata.SegmentRef;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Consumes one partition for one epoch. All that it knows of its place it takes from the metadata
 * before each step, so after any failure, an unknown outcome included, it simply goes on.
 */
final class PartitionConsumer implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionConsumer.class);

  private static final Duration RETRY_PAUSE = Duration.ofMillis(500);
  private static final Duration WARNING_PAUSE = Duration.ofMinutes(1);

  /** Each unsealed batch is a segment of every tablet for queries to read. */
  private static final int MOST_UNSEALED_BATCHES = 64;

  private static final Set<ErrorCode> PASSING =
      EnumSet.of(
          ErrorCode.UNAVAILABLE,
          ErrorCode.OUTCOME_UNKNOWN,
          ErrorCode.CONFLICT,
          ErrorCode.CANCELLED,
          ErrorCode.MEMORY_LIMIT_EXCEEDED,
          ErrorCode.IO_ERROR);

  private final Lead lead;
  private final Metadata metadata;
  private final Batches batches;
  private final Topic.Opener topics;
  private final Interruption interruption;
  private long lastSeal = System.nanoTime();
  private long nextWarning = System.nanoTime();

  /** The right to consume a partition. */
  record Lead(long jobId, int partition, long epoch) {}

  private record Place(RoutineJob job, JobPartition partition) {}

  PartitionConsumer(Lead lead, Batches batches, Topic.Opener topics, Interruption interruption) {
    this.lead = lead;
    this.metadata = batches.metadata();
    this.batches = batches;
    this.topics = topics;
    this.interruption = interruption;
  }

  /** Returns once the partition needs this consumer no more. Fails once it is interrupted. */
  @Override
  public void run() {
    for (Place place = place(); place != null; place = place()) {
      interruption.check();
      try {
        metadata.sync();
        if (place.job().isRunning()) {
          consume(place.job());
        } else if (place.partition().isSealed()) {
          return;
        } else {
          batches.seal(place.job(), place.partition(), interruption);
        }
      } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
        interruption.check();
        recover(place.job(), SteleException.from(e));
      }
    }
  }

  private void consume(RoutineJob job) {
    JobOptions options = JobOptions.of(job.definition().options());
    BatchFiller filler = new BatchFiller(batches, options, interruption);
    try (Topic topic = topics.open(job.definition().source())) {
      TopicWatch watch = new TopicWatch(metadata, topic, lead);
      for (Place now = place(); now != null && now.job().isRunning(); now = place()) {
        interruption.check();
        if (isDueToSeal(now.partition(), options)) {
          batches.seal(now.job(), now.partition(), interruption);
          lastSeal = System.nanoTime();
        } else {
          filler.loadNext(now.job(), now.partition(), topic);
          watch.look(now.job(), now.partition());
        }
      }
    }
  }

  private boolean isDueToSeal(JobPartition partition, JobOptions options) {
    if (partition.isSealed()) {
      lastSeal = System.nanoTime();
      return false;
    }
    JobPartition.Progress sealed = partition.sealed();
    JobPartition.Progress shown = partition.shown();
    return System.nanoTime() - lastSeal >= options.interval().toNanos()
        || shown.loadedRows() - sealed.loadedRows() >= options.mostRows()
        || shown.bytes() - sealed.bytes() >= options.mostBytes()
        || partition.unsealed().stream().map(SegmentRef::fileId).distinct().count()
            >= MOST_UNSEALED_BATCHES;
  }

  /** Waits for a failure to pass, or else pauses the job for it. */
  private void recover(RoutineJob job, SteleException failure) {
    boolean passing = PASSING.contains(failure.code());
    if (failure.code() != ErrorCode.CONFLICT
        && (!passing || System.nanoTime() - nextWarning >= 0)) {
      nextWarning = System.nanoTime() + WARNING_PAUSE.toNanos();
      LOG.warn(
          "The routine load job {} {} in partition {}: {}",
          job.name(),
          passing ? "is held up" : "pauses",
          lead.partition(),
          failure.getMessage(),
          failure.code() == ErrorCode.INTERNAL_ERROR ? failure : null);
    }
    try {
      if (!passing && place() != null) {
        metadata.submit(new RoutineCommand.PauseJob(job.id(), failure.getMessage()));
      }
    } catch (SteleException e) {
      LOG.debug("The job {} will fail again, and pause then", job.name(), e);
    }
    LockSupport.parkNanos(RETRY_PAUSE.toNanos());
  }

  /** Null once the epoch is over. */
  private @Nullable Place place() {
    RoutineJob job = metadata.snapshot().jobs().find(lead.jobId()).orElse(null);
    JobPartition partition = job == null ? null : job.partitions().get(lead.partition());
    return job == null || partition == null || partition.epoch() != lead.epoch()
        ? null
        : new Place(job, partition);
  }
}
