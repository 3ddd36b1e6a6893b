package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.engine.access.Principal;
import dev.stele.engine.access.Rights;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.exec.workload.Activity;
import dev.stele.engine.exec.workload.ClusterWorkload;
import dev.stele.engine.exec.workload.QueryLabel;
import dev.stele.engine.exec.workload.QueryStatus;
import dev.stele.engine.exec.workload.TaskStatus;
import dev.stele.engine.exec.workload.Workload;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.settings.Setting;
import dev.stele.engine.settings.SplitLimits;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.sql.parse.Lexer;
import dev.stele.engine.sql.parse.Secrets;
import dev.stele.engine.sql.parse.Token;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.statement.catalog.SystemTable;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes statements known to the workload, and lists and kills those of any node. Thread-safe. */
final class RunningStatements {
  /** A session's id ends in the last three digits of its node's. */
  private static final int NODE_DIGITS = 1000;

  private final Metadata metadata;
  private final Workload local;
  private final ClusterWorkload cluster;
  private final long node;
  private final AtomicLong sessions = new AtomicLong(SessionState.MOST_CONNECTION_NUMBERS);

  RunningStatements(Metadata metadata, Peers peers, Workload local) {
    this.metadata = metadata;
    this.local = local;
    this.cluster = new ClusterWorkload(local, metadata, peers);
    this.node = peers.self();
  }

  SessionState newSession(Principal user) {
    return new SessionState(sessionId(sessions.incrementAndGet()), user);
  }

  long sessionId(long number) {
    return number * NODE_DIGITS + node % NODE_DIGITS;
  }

  /**
   * Runs a statement, on its own view of the session. KILL or a timeout sets off the cancellation.
   */
  <T> T run(
      String sql, SessionState session, Cancellation cancellation, Function<SessionState, T> work) {
    Token first = new Lexer(sql).next();
    Setting timeout =
        first.beginsQuery() || first.is("EXPLAIN") ? Setting.QUERY_TIMEOUT : Setting.INSERT_TIMEOUT;
    SessionState running = session.running(QueryLabel.newId(), sql, timeout);
    Snapshot snapshot = metadata.snapshot();
    QueryLabel label = running.hinted(sql).label(snapshot);
    SplitLimits.checkChange(session.settings(snapshot), label.settings());
    Activity activity = local.open(label, Activity.Role.STATEMENT);
    try {
      activity.onFailure(
          cause ->
              Thread.ofPlatform().daemon().name("kill").start(() -> cancellation.cancel(cause)));
      return work.apply(running);
    } catch (SteleException e) {
      activity.close(e.code());
      throw e;
    } finally {
      activity.close();
    }
  }

  Result.Count kill(Statement.Kill kill, Rights rights) {
    String id = kill.queryId();
    boolean allowed =
        rights.isAdmin()
            || queries(rights)
                .map(QueryStatus::label)
                .anyMatch(
                    own -> id == null ? own.session() == kill.session() : own.id().equals(id));
    long killed =
        !allowed ? 0 : id == null ? cluster.killQueriesOf(kill.session()) : cluster.killQuery(id);
    if (killed == 0) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT,
          "No statement with the %s is running. SHOW PROCESSLIST lists those that are."
              .formatted(id == null ? "Id " + kill.session() : "QueryId '" + id + "'"));
    }
    return new Result.Count(killed, null, List.of());
  }

  void stop(String queryId) {
    var _ = cluster.killQuery(queryId);
  }

  /** SHOW PROCESSLIST. */
  Listing list(Rights rights) {
    List<SystemTable.Column<QueryStatus>> columns = processes().columns();
    return Listing.of(
        columns.stream()
            .map(column -> new ResultColumn(column.name(), column.type(), true))
            .toList(),
        queries(rights)
            .map(
                query ->
                    columns.stream()
                        .map(column -> new Literal(column.type(), column.value().apply(query)))
                        .toList()));
  }

  SystemTable<QueryStatus> processes() {
    return SystemTable.of("processlist", scan -> queries(scan.browser().rights()))
        .number("Id", query -> query.label().session())
        .text("User", query -> query.label().user().name())
        .text("Db", query -> query.label().database())
        .text("Command", _ -> "Query")
        .number("Time", query -> query.elapsedMillis() / 1000)
        .text("State", QueryStatus::state)
        .text("QueryId", query -> query.label().id())
        .number("NodeId", QueryStatus::node)
        .number("CpuMillis", QueryStatus::cpuMillis)
        .text("Info", query -> Secrets.hideIn(query.label().text()));
  }

  SystemTable<TaskStatus> tasks() {
    return SystemTable.of("scan_tasks", scan -> tasks(scan.browser().rights()))
        .text("QUERY_ID", TaskStatus::queryId)
        .number("NODE_ID", TaskStatus::node)
        .text("TABLE_NAME", TaskStatus::table)
        .text("SOURCE", task -> task.lake() ? "LAKE" : "TABLETS")
        .text("STATE", TaskStatus::state)
        .number("QUOTA", TaskStatus::quota)
        .number("RUNNING_SPLITS", TaskStatus::running)
        .number("QUEUED_SPLITS", TaskStatus::queued)
        .number("PEAK_SPLITS", TaskStatus::peak)
        .number("FINISHED_SPLITS", TaskStatus::finished);
  }

  /** Only an administrator sees those of others. */
  private Stream<QueryStatus> queries(Rights rights) {
    return cluster
        .queries()
        .filter(it -> rights.isAdmin() || it.label().user().equals(rights.principal().id()));
  }

  private Stream<TaskStatus> tasks(Rights rights) {
    if (rights.isAdmin()) {
      return cluster.tasks();
    }
    Set<String> own = queries(rights).map(query -> query.label().id()).collect(Collectors.toSet());
    return cluster.tasks().filter(task -> own.contains(task.queryId()));
  }
}
