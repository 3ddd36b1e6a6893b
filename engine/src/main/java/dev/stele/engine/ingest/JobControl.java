package dev.stele.engine.ingest;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.engine.load.commit.Interruption;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.RoutineCommand;
import dev.stele.engine.metadata.RoutineJob;
import dev.stele.engine.metadata.Snapshot;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/** Creates, changes and inspects routine load jobs, for statements. Thread-safe. */
public final class JobControl {
  private static final Duration LONGEST_SEAL = Duration.ofSeconds(60);
  private static final Duration SEAL_POLL = Duration.ofMillis(10);
  private static final Duration LAG_PATIENCE = Duration.ofSeconds(3);

  private final Metadata metadata;
  private final Batches batches;
  private final Topic.Opener topics;

  /**
   * What a statement gives a job.
   *
   * @param clauses under the names of Stream Load's headers
   */
  public record Terms(
      Map<String, String> clauses, Map<String, String> properties, Map<String, String> source) {}

  public JobControl(Batches batches, Topic.Opener topics) {
    this.metadata = batches.metadata();
    this.batches = batches;
    this.topics = topics;
  }

  /**
   * Checks the terms against the table and the topic, and starts the job.
   *
   * @param now in the zone that the job has unless it names one
   */
  public void create(
      String name, TableName table, Terms terms, String user, String comment, ZonedDateTime now) {
    Snapshot snapshot = metadata.snapshot();
    RoutineJob.Definition bare =
        new RoutineJob.Definition(
            snapshot.database(table.database()).id(),
            name,
            snapshot.table(table).descriptor().id(),
            Map.of("timezone", now.getZone().getId()),
            Map.of(),
            false,
            user,
            comment,
            now.toInstant().toEpochMilli());
    RoutineJob.Definition definition = checked(bare, terms, terms.source());
    metadata.submit(
        new RoutineCommand.CreateJob(definition, startOffsets(definition, definition.source())));
  }

  /** Changes a paused job. Naming partitions moves them, and another topic starts it anew. */
  public void alter(RoutineJob job, Terms terms) {
    if (job.isRunning()) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT,
          "Only a paused job can be altered. Run PAUSE ROUTINE LOAD FOR " + job.name() + " first.");
    }
    RoutineJob.Definition old = job.definition();
    Map<String, String> source = new HashMap<>(old.source());
    source.keySet().removeAll(Set.of(JobSource.PARTITIONS, JobSource.OFFSETS));
    source.putAll(terms.source());
    boolean anew = !new JobSource(source).topic().equals(new JobSource(old.source()).topic());
    boolean moves =
        terms.source().containsKey(JobSource.PARTITIONS)
            || terms.source().containsKey(JobSource.OFFSETS);
    Map<String, String> kept = new HashMap<>(source);
    if (!anew) {
      // The job reads the same partitions as before, whichever of them are moved.
      kept.remove(JobSource.OFFSETS);
      kept.compute(JobSource.PARTITIONS, (name, _) -> old.source().get(name));
    }
    RoutineJob.Definition definition = checked(old, terms, kept);
    Map<Integer, Long> offsets = anew || moves ? startOffsets(definition, source) : Map.of();
    if (!anew && !job.partitions().keySet().containsAll(offsets.keySet())) {
      throw new SteleException(
          ErrorCode.INVALID_DEFINITION,
          "The job can move only the partitions that it reads: " + job.partitions().keySet());
    }
    topics.open(kept).close();
    metadata.submit(new RoutineCommand.AlterJob(job.id(), old, definition, offsets, anew));
  }

  /** Returns once the rows that queries have seen are sealed, or have been given up. */
  public void pause(RoutineJob job, String reason, Interruption interruption) {
    metadata.submit(new RoutineCommand.PauseJob(job.id(), reason));
    long start = System.nanoTime();
    while (metadata
        .snapshot()
        .jobs()
        .find(job.id())
        .filter(now -> !now.isRunning() && !now.isSealed())
        .isPresent()) {
      interruption.check();
      if (System.nanoTime() - start > LONGEST_SEAL.toNanos()) {
        throw new SteleException(
            ErrorCode.UNAVAILABLE,
            "The job %s is paused, but its last rows are not yet on a quorum of replicas."
                .formatted(job.name()));
      }
      LockSupport.parkNanos(SEAL_POLL.toNanos());
    }
  }

  public void resume(RoutineJob job) {
    batches.check(job.definition());
    metadata.submit(new RoutineCommand.ResumeJob(job.id()));
  }

  public void stop(RoutineJob job, String reason, Interruption interruption) {
    pause(job, reason, interruption);
    metadata.submit(new RoutineCommand.StopJob(job.id(), reason));
  }

  /** By partition, how many offsets the topic is ahead of what queries see. It asks Kafka. */
  public SortedMap<Integer, Long> lag(RoutineJob job) {
    try (Topic topic = topics.open(job.definition().source())) {
      Map<Integer, Long> ends = topic.endOffsets(job.partitions().keySet(), LAG_PATIENCE);
      SortedMap<Integer, Long> lag = new TreeMap<>();
      job.partitions()
          .forEach(
              (number, partition) ->
                  lag.put(
                      number,
                      Math.max(0, ends.getOrDefault(number, 0L) - partition.shown().offset())));
      return lag;
    }
  }

  private RoutineJob.Definition checked(
      RoutineJob.Definition base, Terms terms, Map<String, String> source) {
    JobOptions.checkNames(terms.properties().keySet());
    Map<String, String> options = new HashMap<>(base.options());
    options.putAll(terms.clauses());
    options.putAll(terms.properties());
    RoutineJob.Definition definition =
        new RoutineJob.Definition(
            base.databaseId(),
            base.name(),
            base.tableId(),
            options,
            new JobSource(source).properties(),
            JobOptions.of(options).replicates(),
            base.user(),
            base.comment(),
            base.createdMillis());
    batches.check(definition);
    return definition;
  }

  private Map<Integer, Long> startOffsets(RoutineJob.Definition job, Map<String, String> source) {
    try (Topic topic = topics.open(source)) {
      return new JobSource(source).startOffsets(topic, Batches.zone(JobOptions.of(job.options())));
    }
  }
}
