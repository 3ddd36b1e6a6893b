package dev.stele.engine.ingest;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.load.commit.Interruption;
import dev.stele.engine.load.commit.LoadOptions;
import dev.stele.engine.load.commit.Loader;
import dev.stele.engine.load.transform.Clauses;
import dev.stele.engine.load.transform.FieldPlan;
import dev.stele.engine.load.transform.Intake;
import dev.stele.engine.metadata.Advance;
import dev.stele.engine.metadata.JobPartition;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.RoutineCommand;
import dev.stele.engine.metadata.RoutineJob;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.settings.ZoneNames;
import dev.stele.engine.storage.segment.SegmentSource;
import java.time.ZoneId;
import java.util.function.Function;

/**
 * Begins and seals the batches of routine load jobs on one node.
 *
 * @param binders binds a load's expressions, in a time zone
 */
public record Batches(Metadata metadata, Loader loader, Function<ZoneId, Clauses.Binder> binders) {
  static final String TABLE_DROPPED = "The job's table was dropped.";

  /** Fails unless a job could load its table as that is now. */
  void check(RoutineJob.Definition job) {
    TableDescriptor table = table(job, metadata.snapshot()).descriptor();
    if (job.replicates() && table.keyModel() != KeyModel.DUPLICATE) {
      throw new SteleException(
          ErrorCode.NOT_SUPPORTED,
          "replicate_mode needs a DUPLICATE KEY table, but %s has a key of the %s model."
              .formatted(table.name(), table.keyModel()));
    }
    begin(0, job, JobOptions.of(job.options()), JobPartition.at(0, 0), Interruption.NEVER).close();
  }

  MessageBatch begin(
      long jobId,
      RoutineJob.Definition job,
      JobOptions options,
      JobPartition partition,
      Interruption interruption) {
    TableState table = table(job, metadata.snapshot());
    FieldPlan fields = new FieldPlan(table.descriptor(), options.rows().clauses());
    ZoneId zone = zone(options);
    LoadOptions asked = options.rows().forLoad(table.descriptor(), fields).inZone(zone);
    return new MessageBatch(
        jobId,
        partition,
        options,
        advance -> loader.beginBatch(job, table, asked, advance, interruption),
        (load, verdicts) -> new Intake(fields, load, binders.apply(zone), verdicts));
  }

  /** Commits a partition's unsealed rows, or gives them up if they cannot be read. */
  void seal(RoutineJob job, JobPartition partition, Interruption interruption) {
    try (SnapshotLease lease = metadata.lease()) {
      Advance advance =
          new Advance(
              job.id(),
              partition.number(),
              partition.epoch(),
              partition.sealed().offset(),
              partition.shown());
      TableState table = table(job.definition(), lease.snapshot());
      loader.seal(table, partition.unsealed(), advance, interruption);
    } catch (SteleException e) {
      if (SegmentSource.blamesCopy(e) && e.code() != ErrorCode.UNAVAILABLE) {
        metadata.submit(new RoutineCommand.Rewind(job.id(), partition.number(), partition.epoch()));
      }
      throw e;
    }
  }

  static ZoneId zone(JobOptions options) {
    return ZoneNames.parse(
        options.rows().timeZone().orElseThrow(), "timezone", ErrorCode.INVALID_ARGUMENT);
  }

  private static TableState table(RoutineJob.Definition job, Snapshot snapshot) {
    return snapshot
        .findTable(job.tableId())
        .orElseThrow(() -> new SteleException(ErrorCode.TABLE_NOT_FOUND, TABLE_DROPPED));
  }
}
