package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.engine.ingest.JobControl;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.RoutineJob;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.sql.parse.ddl.RoutineStatement;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.statement.definition.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the statements that create and steer routine load jobs. */
record RoutineStatements(Metadata metadata, JobControl jobs, StatementScopes scopes) {
  void run(RoutineStatement statement, SessionState session, Cancellation cancellation) {
    switch (statement) {
      case RoutineStatement.Create create ->
          jobs.create(
              Names.checked("job", create.job().table()),
              TableName.internal(session.resolveDatabase(create.job().database()), create.table()),
              new JobControl.Terms(create.clauses(), create.properties(), create.source()),
              session.user(),
              create.comment(),
              scopes.open(session, metadata.snapshot()).facts().now());
      case RoutineStatement.Alter alter ->
          jobs.alter(
              find(alter.job(), session).getFirst(),
              new JobControl.Terms(alter.clauses(), alter.properties(), alter.source()));
      case RoutineStatement.Control control -> {
        for (RoutineJob job : find(control.job(), session)) {
          switch (control.order()) {
            case PAUSE -> jobs.pause(job, "Paused by " + session.user() + ".", cancellation);
            case RESUME -> jobs.resume(job);
            case STOP -> jobs.stop(job, "Stopped by " + session.user() + ".", cancellation);
          }
        }
      }
    }
  }

  private List<RoutineJob> find(Statement.@Nullable Name name, SessionState session) {
    return find(metadata.snapshot(), name, session, false);
  }

  /** The jobs that have the name, of which there must be one, or else the current database's. */
  static List<RoutineJob> find(
      Snapshot snapshot, Statement.@Nullable Name name, SessionState session, boolean stoppedToo) {
    long databaseId =
        snapshot.database(session.resolveDatabase(name == null ? null : name.database())).id();
    List<RoutineJob> found =
        (stoppedToo ? snapshot.jobs().all().stream() : snapshot.jobs().live())
            .filter(job -> job.definition().databaseId() == databaseId)
            .filter(job -> name == null || job.name().equals(name.table()))
            .toList();
    if (name != null && found.isEmpty()) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT,
          "Unknown routine load job '%s'. SHOW ALL ROUTINE LOAD lists the jobs, stopped ones too."
              .formatted(name.table()));
    }
    return found;
  }
}
