package dev.stele.engine.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A change to a routine load job, other than the commit of its rows. */
@JsonSubTypes({
  @JsonSubTypes.Type(RoutineCommand.CreateJob.class),
  @JsonSubTypes.Type(RoutineCommand.AlterJob.class),
  @JsonSubTypes.Type(RoutineCommand.PauseJob.class),
  @JsonSubTypes.Type(RoutineCommand.ResumeJob.class),
  @JsonSubTypes.Type(RoutineCommand.StopJob.class),
  @JsonSubTypes.Type(RoutineCommand.AddJobPartitions.class),
  @JsonSubTypes.Type(RoutineCommand.AssignLeader.class),
  @JsonSubTypes.Type(RoutineCommand.ShowRows.class),
  @JsonSubTypes.Type(RoutineCommand.Rewind.class)
})
public sealed interface RoutineCommand extends Command {
  /** The snapshot after the command, or else throws a {@link SteleException}. */
  Snapshot applyTo(Snapshot before);

  /** Starts a job at these offsets. */
  record CreateJob(RoutineJob.Definition definition, Map<Integer, Long> offsets)
      implements RoutineCommand {
    private static final int MOST_JOBS = 256;

    @Override
    public Snapshot applyTo(Snapshot before) {
      RoutineJobs jobs = before.jobs();
      if (jobs.liveIn(definition.databaseId())
          .anyMatch(it -> it.name().equals(definition.name()))) {
        throw new SteleException(
            ErrorCode.INVALID_DEFINITION,
            "The routine load job '" + definition.name() + "' already exists");
      }
      if (jobs.live().count() >= MOST_JOBS) {
        throw new SteleException(
            ErrorCode.LIMIT_EXCEEDED,
            "A cluster may have " + MOST_JOBS + " routine load jobs. Stop one first.");
      }
      long id = before.sequence() + 1;
      return before.with(
          new RoutineJob(id, definition, RoutineJob.State.RUNNING, "", Map.of()).withNew(offsets));
    }
  }

  /**
   * Redefines a paused job, and moves it to these offsets. Fails with CONFLICT unless it still has
   * the definition that the change was based on.
   *
   * @param forgetsOthers whether its other partitions go, as when it turns to another topic
   */
  record AlterJob(
      long jobId,
      RoutineJob.Definition basis,
      RoutineJob.Definition definition,
      Map<Integer, Long> offsets,
      boolean forgetsOthers)
      implements RoutineCommand {
    @Override
    public Snapshot applyTo(Snapshot before) {
      RoutineJob job = before.jobs().get(jobId);
      if (job.isRunning() || !job.definition().equals(basis)) {
        throw RoutineJob.stale();
      }
      Map<Integer, JobPartition> kept = new HashMap<>(job.partitions());
      kept.keySet().removeIf(number -> forgetsOthers && !offsets.containsKey(number));
      kept.replaceAll(
          (number, each) -> each.restartedAt(offsets.getOrDefault(number, each.sealed().offset())));
      return before.with(
          new RoutineJob(jobId, definition, job.state(), job.reason(), kept).withNew(offsets));
    }
  }

  /** Pauses a job. One that is paused keeps its reason. */
  record PauseJob(long jobId, String reason) implements RoutineCommand {
    @Override
    public Snapshot applyTo(Snapshot before) {
      RoutineJob job = before.jobs().get(jobId);
      return job.isRunning() ? before.with(job.in(RoutineJob.State.PAUSED, reason)) : before;
    }
  }

  /** Lets a job go on. */
  record ResumeJob(long jobId) implements RoutineCommand {
    @Override
    public Snapshot applyTo(Snapshot before) {
      RoutineJob job = before.jobs().get(jobId);
      return job.isRunning()
          ? before
          : before.with(job.in(RoutineJob.State.RUNNING, "").withEach(it -> it.ledBy(it.leader())));
    }
  }

  /** Ends a job for good. Its unsealed rows go. */
  record StopJob(long jobId, String reason) implements RoutineCommand {
    @Override
    public Snapshot applyTo(Snapshot before) {
      RoutineJob job = before.jobs().get(jobId);
      return before.with(job.in(RoutineJob.State.STOPPED, reason).withEach(JobPartition::rewound));
    }
  }

  /** Takes up partitions that the consumer of another one has found in the topic. */
  record AddJobPartitions(long jobId, int finder, long epoch, Map<Integer, Long> offsets)
      implements RoutineCommand {
    @Override
    public Snapshot applyTo(Snapshot before) {
      RoutineJob job = before.jobs().get(jobId);
      var _ = job.partition(finder, epoch);
      return before.with(job.withNew(offsets));
    }
  }

  /** Gives a partition to a node, which also seals what the one before it has shown. */
  record AssignLeader(long jobId, int partition, long epoch, long node) implements RoutineCommand {
    @Override
    public Snapshot applyTo(Snapshot before) {
      RoutineJob job = before.jobs().get(jobId);
      return before.with(job.with(job.partition(partition, epoch).ledBy(node)));
    }
  }

  /** Lets queries read segments that only their writer holds. */
  record ShowRows(Advance advance, List<SegmentRef> segments, Receipts receipts)
      implements RoutineCommand {
    @Override
    public Snapshot applyTo(Snapshot before) {
      RoutineJobs jobs = before.jobs().shown(advance, segments);
      return Admission.admitUnsealed(before, segments, receipts).with(jobs);
    }
  }

  /** Gives up a partition's unsealed rows, so that its leader reads their messages again. */
  record Rewind(long jobId, int partition, long epoch) implements RoutineCommand {
    @Override
    public Snapshot applyTo(Snapshot before) {
      RoutineJob job = before.jobs().get(jobId);
      return before.with(job.with(job.partition(partition, epoch).rewound()));
    }
  }
}
