package dev.stele.engine.sql.parse.ddl;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement about routine load jobs. A job is named as a table is, and its clauses go by the
 * names of Stream Load's headers.
 */
public sealed interface RoutineStatement {
  /** CREATE ROUTINE LOAD, into a table of the job's database. */
  record Create(
      Statement.Name job,
      String table,
      Map<String, String> clauses,
      Map<String, String> properties,
      Map<String, String> source,
      String comment)
      implements RoutineStatement {}

  /** ALTER ROUTINE LOAD. */
  record Alter(
      Statement.Name job,
      Map<String, String> clauses,
      Map<String, String> properties,
      Map<String, String> source)
      implements RoutineStatement {}

  /** What a job is told to do. */
  enum Order {
    PAUSE,
    RESUME,
    STOP
  }

  /** An order to one job, or else to all of the current database. */
  record Control(Order order, Statement.@Nullable Name job) implements RoutineStatement {}
}
