package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * The routine load jobs of a snapshot.
 *
 * @param byId also the latest of those that have stopped
 */
public record RoutineJobs(PSortedMap<Long, RoutineJob> byId) {
  static final RoutineJobs EMPTY = new RoutineJobs(TreePMap.empty());

  private static final int MOST_STOPPED = 100;

  /** Oldest first. */
  public Collection<RoutineJob> all() {
    return byId.values();
  }

  /** Those that have not stopped. */
  public Stream<RoutineJob> live() {
    return all().stream().filter(job -> job.state() != RoutineJob.State.STOPPED);
  }

  public Optional<RoutineJob> find(long id) {
    return Optional.ofNullable(byId.get(id));
  }

  public Stream<RoutineJob> liveIn(long databaseId) {
    return live().filter(job -> job.definition().databaseId() == databaseId);
  }

  public Stream<SegmentRef> unsealed() {
    return all().stream().flatMap(RoutineJob::unsealed);
  }

  public List<SegmentRef> unsealed(long tableId) {
    return byId.isEmpty() ? List.of() : into(tableId).flatMap(RoutineJob::unsealed).toList();
  }

  /** Fails if queries may see rows of the table that are not in it yet, and so cannot change. */
  public void requireEditable(TableDescriptor table) {
    into(table.id())
        .filter(job -> job.definition().replicates() && (job.isRunning() || !job.isSealed()))
        .findAny()
        .ifPresent(
            job -> {
              throw new SteleException(
                  ErrorCode.NOT_SUPPORTED,
                  "Rows of %s cannot be changed while a job in replicate mode loads it. Run PAUSE ROUTINE LOAD FOR %s first."
                      .formatted(table.name(), job.name()));
            });
  }

  /** Fails with CONFLICT if the job has stopped. */
  RoutineJob get(long id) {
    return find(id)
        .filter(job -> job.state() != RoutineJob.State.STOPPED)
        .orElseThrow(RoutineJob::stale);
  }

  RoutineJobs with(RoutineJob job) {
    PSortedMap<Long, RoutineJob> jobs = byId.plus(job.id(), job);
    if (job.state() == RoutineJob.State.STOPPED) {
      jobs =
          jobs.minusAll(
              jobs.descendingMap().values().stream()
                  .filter(each -> each.state() == RoutineJob.State.STOPPED)
                  .skip(MOST_STOPPED)
                  .map(RoutineJob::id)
                  .toList());
    }
    return new RoutineJobs(jobs);
  }

  /** After the commit of a batch of messages. */
  RoutineJobs committed(Advance advance) {
    RoutineJob job = get(advance.jobId());
    JobPartition partition = continued(job, advance);
    if (!partition.isSealed()) {
      throw RoutineJob.stale();
    }
    return with(job.with(partition.sealedAt(advance.to())));
  }

  /** After a leader has written a batch, which stays unsealed. */
  RoutineJobs shown(Advance advance, List<SegmentRef> segments) {
    RoutineJob job = get(advance.jobId());
    return with(job.with(continued(job, advance).showing(advance.to(), segments)));
  }

  /** After the commit of all of a partition's unsealed rows. A paused job may seal too. */
  RoutineJobs sealed(Advance advance) {
    RoutineJob job = get(advance.jobId());
    JobPartition partition = job.partition(advance.partition(), advance.epoch());
    if (partition.sealed().offset() != advance.from() || !partition.shown().equals(advance.to())) {
      throw RoutineJob.stale();
    }
    return with(job.with(partition.sealedAt(advance.to())));
  }

  private static JobPartition continued(RoutineJob job, Advance advance) {
    JobPartition partition = job.partition(advance.partition(), advance.epoch());
    if (!job.isRunning() || partition.shown().offset() != advance.from()) {
      throw RoutineJob.stale();
    }
    return partition;
  }

  private Stream<RoutineJob> into(long tableId) {
    return all().stream().filter(job -> job.definition().tableId() == tableId);
  }
}
