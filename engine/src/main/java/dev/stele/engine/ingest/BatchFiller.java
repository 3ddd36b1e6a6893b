package dev.stele.engine.ingest;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.load.commit.Interruption;
import dev.stele.engine.metadata.JobPartition;
import dev.stele.engine.metadata.RoutineJob;
import java.time.Duration;
import java.util.List;

/**
 * Turns the messages of one partition into batches. A batch that fails for its data is read again
 * in halves, so that every message before the one to blame is loaded. For use by one thread.
 */
final class BatchFiller {
  /** Also how soon a consumer notices that it is to stop. */
  private static final Duration LONGEST_POLL = Duration.ofMillis(200);

  /** In replicate mode, the least time between two batches that are shown. */
  private static final Duration SHOW_INTERVAL = Duration.ofMillis(250);

  private final Batches batches;
  private final JobOptions options;
  private final Interruption interruption;
  private final ErrorWindow errors;
  private long nextCommit = System.nanoTime();

  /** Up to this offset lies a message to blame, and batches have at most so many messages. */
  private long suspectEnd;

  private long suspects;

  BatchFiller(Batches batches, JobOptions options, Interruption interruption) {
    this.batches = batches;
    this.options = options;
    this.interruption = interruption;
    this.errors = new ErrorWindow(options);
  }

  /**
   * Loads the next batch, unless nothing comes for a moment. Batches are an interval apart, so a
   * message that follows a lull is loaded at once. Fails on the message to blame.
   */
  void loadNext(RoutineJob job, JobPartition partition, Topic topic) {
    long from = partition.shown().offset();
    topic.seek(partition.number(), from);
    List<Topic.Message> messages = topic.poll(LONGEST_POLL);
    if (messages.isEmpty() && topic.position() == from) {
      return;
    }
    long most = from < suspectEnd ? suspects : Long.MAX_VALUE;
    long count = 0;
    long end = from;
    try (MessageBatch batch =
        batches.begin(job.id(), job.definition(), options, partition, interruption)) {
      try {
        for (; ; messages = topic.poll(timeLeft())) {
          List<Topic.Message> taken =
              messages.subList(0, (int) Math.min(messages.size(), most - count));
          count += taken.size();
          end = count == most ? taken.getLast().offset() + 1 : topic.position();
          batch.add(taken);
          errors.check(batch.verdicts());
          interruption.check();
          if (most < Long.MAX_VALUE || isFull(batch) || timeLeft().isZero()) {
            break;
          }
        }
        nextCommit =
            System.nanoTime()
                + (options.replicates() ? SHOW_INTERVAL : options.interval()).toNanos();
        batch.finish(end);
        errors.add(batch.verdicts());
      } catch (SteleException e) {
        if (count == 0 || !(e.code().blamesValue() || e.code() == ErrorCode.MALFORMED_INPUT)) {
          throw e;
        }
        suspect(partition, count, end, messages, e);
      }
    }
  }

  private void suspect(
      JobPartition partition,
      long count,
      long end,
      List<Topic.Message> latest,
      SteleException fault) {
    if (count == 1 && !latest.isEmpty()) {
      throw new SteleException(
          fault.code(),
          "The message at offset %d of partition %d cannot be loaded. %s"
              .formatted(latest.getFirst().offset(), partition.number(), fault.getMessage()),
          fault);
    }
    suspects = Math.max(1, count / 2);
    suspectEnd = end;
  }

  private boolean isFull(MessageBatch batch) {
    return batch.verdicts().total() >= options.mostRows() || batch.bytes() >= options.mostBytes();
  }

  private Duration timeLeft() {
    return Duration.ofNanos(Math.clamp(nextCommit - System.nanoTime(), 0, LONGEST_POLL.toNanos()));
  }
}
