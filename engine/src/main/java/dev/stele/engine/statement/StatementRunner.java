package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.engine.access.AuditLog;
import dev.stele.engine.access.Principal;
import dev.stele.engine.access.Rights;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.exec.QueryRunner;
import dev.stele.engine.ingest.Batches;
import dev.stele.engine.ingest.JobControl;
import dev.stele.engine.ingest.Topic;
import dev.stele.engine.load.commit.Loader;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.settings.Settings;
import dev.stele.engine.source.external.OpenCatalogs;
import dev.stele.engine.sql.analyze.FormulaBinder;
import dev.stele.engine.sql.analyze.SessionFacts;
import dev.stele.engine.sql.analyze.StatementShape;
import dev.stele.engine.sql.analyze.WriteLabel;
import dev.stele.engine.sql.parse.ddl.Addressed;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.sql.parse.ddl.StatementParser;
import dev.stele.engine.statement.catalog.CatalogBrowser;
import dev.stele.engine.statement.catalog.SystemTables;
import dev.stele.engine.storage.compaction.Compactor;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements, each on one snapshot. The first keyword sends a statement to the query analyzer
 * or to the grammar of all the others. Thread-safe.
 */
public final class StatementRunner {
  private final Metadata metadata;
  private final Peers peers;
  private final Clock clock;
  private final StatementScopes scopes;
  private final DataStatements data;
  private final PlanCache plans = new PlanCache();
  private final Analyses analyses;
  private final RunningStatements running;
  private final Batches batches;
  private final JobControl jobs;
  private final Changes changes;
  private final TableFromWriters creations;

  public StatementRunner(
      Metadata metadata,
      AuditLog audit,
      Peers peers,
      Drafts drafts,
      SegmentStore store,
      OpenCatalogs catalogs,
      QueryRunner queries,
      Loader loader,
      Compactor compactor,
      Topic.Opener topics,
      Clock clock,
      String version) {
    this.metadata = metadata;
    this.peers = peers;
    this.clock = clock;
    SystemTables system = new SystemTables();
    this.scopes =
        new StatementScopes(
            user -> new Rights(user, metadata.snapshot().accounts(), audit),
            store,
            catalogs,
            system,
            plans,
            queries,
            clock,
            version);
    system.add(plans.listing());
    this.running = new RunningStatements(metadata, peers, queries.workload());
    system.add(running.processes());
    system.add(running.tasks());
    this.data = new DataStatements(metadata, scopes, loader);
    this.creations = new TableFromWriters(metadata, drafts, loader, clock);
    this.analyses = new Analyses(metadata, peers, scopes);
    this.batches = new Batches(metadata, loader, this::binder);
    this.jobs = new JobControl(batches, topics);
    this.changes =
        new Changes(
            metadata,
            peers,
            scopes,
            analyses,
            new TableFromQuery(metadata, drafts, scopes, loader),
            new RoutineStatements(metadata, jobs, scopes),
            new Backups(metadata, drafts, scopes, loader),
            compactor,
            clock);
  }

  /** The state of a new session of a user who has been authenticated. */
  public SessionState newSession(Principal user) {
    return running.newSession(user);
  }

  /** The id that this node gives the session of a MySQL connection. */
  public long connectionId(int number) {
    return running.sessionId(number);
  }

  /** Stops a query on every node, if it is running. The caller has checked who asks. */
  public void stop(String queryId) {
    running.stop(queryId);
  }

  /** As of the latest metadata that this node has. */
  public Rights rightsOf(SessionState session) {
    return scopes.rightsOf(session);
  }

  /**
   * Brings this node's metadata up to date for a statement. SHOW FRONTENDS and its like go on
   * without a leader, since that is when an operator needs them most.
   */
  public void syncFor(String sql) {
    if (metadata.leader().isEmpty() && needsNoLeader(sql)) {
      return;
    }
    try {
      metadata.sync();
    } catch (SteleException e) {
      if (e.code() != ErrorCode.UNAVAILABLE || !needsNoLeader(sql)) {
        throw e;
      }
    }
  }

  public Result execute(
      String sql, List<Literal> parameters, SessionState state, Cancellation cancellation) {
    SessionState session = state.pinned();
    Result found = lookUp(sql, parameters, session, () -> true);
    if (found != null) {
      return found;
    }
    if (DataStatements.accepts(sql)) {
      session.begin(sql);
      return running.run(
          sql,
          session,
          cancellation,
          view -> data.execute(sql, parameters, view.hinted(sql), cancellation));
    }
    Addressed statement = StatementParser.parse(sql, session.catalog());
    if (!parameters.isEmpty()) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT, "Only a query, INSERT, UPDATE or DELETE takes parameters");
    }
    Rights rights = authorize(statement, session);
    if (reachesBeyondSession(statement.statement())) {
      rights.noteChange(session.audited(sql));
      if (statement.statement() instanceof Statement.Change) {
        session.transaction().requireWritable();
        session.transaction().requireNoWrites("a definition");
      }
    }
    return statement.statement() instanceof Statement.Change
        ? running.run(
            sql, session, cancellation, view -> run(statement, rights, view, cancellation))
        : run(statement, rights, session, cancellation);
  }

  /** Runs a statement only if it is a key lookup of a shape that has been run before. */
  public Result.@Nullable LookedUp lookUp(
      String sql, List<Literal> parameters, SessionState session, BooleanSupplier goOn) {
    Result.LookedUp found = data.lookUp(sql, parameters, session.pinned().hinted(sql), goOn);
    if (found != null) {
      session.begin(sql);
    }
    return found;
  }

  /** Runs a statement that has been parsed. */
  public Result execute(Addressed addressed, SessionState state, Cancellation cancellation) {
    SessionState session = state.pinned();
    return run(addressed, authorize(addressed, session), session, cancellation);
  }

  /**
   * Runs an INSERT, an UPDATE or a DELETE once for each row of parameters.
   *
   * @param label is used unless the statement has its own; generated if null
   */
  public List<Result.Count> executeBatch(
      String sql,
      List<List<Literal>> parameterRows,
      @Nullable String label,
      SessionState session,
      Cancellation cancellation) {
    session.begin(sql);
    return running.run(
        sql,
        session,
        cancellation,
        view -> data.executeBatch(sql, parameterRows, label, view.hinted(sql), cancellation));
  }

  public Optional<LoadShape> describeLoad(String sql, SessionState session) {
    return LoadShape.of(sql, scopes.open(session, metadata.snapshot()), clock.getZone());
  }

  /** The label that {@link #executeBatch} uses. */
  public WriteLabel labelOf(String sql, String label, SessionState session) {
    return data.labelOf(sql, label, session);
  }

  /** Plans a query, and refuses any other statement. */
  public Result.QueryRows plan(String sql, List<Literal> parameters, SessionState session) {
    return running.run(
        sql, session, new Cancellation(), view -> data.plan(sql, parameters, view.hinted(sql)));
  }

  /** Plans a query again on its own snapshot. The caller keeps its lease. */
  public Result.QueryRows plan(PortableQuery query, SnapshotLease lease, Principal user) {
    return data.plan(query, lease, user);
  }

  public SnapshotReader reader(
      Snapshot snapshot, UnaryOperator<Literal> literals, SessionState session) {
    return data.reader(snapshot, literals, session);
  }

  public CatalogBrowser browser(Snapshot snapshot, SessionState session) {
    return scopes.open(session, snapshot).browser();
  }

  /** What a load's expressions know of the session, such as its time zone. */
  public SessionFacts facts(SessionState session) {
    return scopes.open(session, metadata.snapshot()).facts();
  }

  public Batches batches() {
    return batches;
  }

  public Analyses analyses() {
    return analyses;
  }

  public PlanCache plans() {
    return plans;
  }

  public TableFromWriters creations() {
    return creations;
  }

  public StatementShape describe(String sql, SessionState state) {
    SessionState session = state.pinned();
    if (DataStatements.accepts(sql)) {
      return data.describe(sql, session.hinted(sql));
    }
    Addressed addressed = StatementParser.parse(sql, session.catalog());
    if (!(addressed.statement() instanceof Statement.Inquiry inquiry)) {
      return new StatementShape(List.of(), List.of());
    }
    var _ = authorize(addressed, session);
    return new StatementShape(List.of(), answer(addressed.catalog(), inquiry, session).columns());
  }

  private Rights authorize(Addressed addressed, SessionState session) {
    Rights rights = rightsOf(session);
    new Requirements(rights, session, addressed.catalog()).check(addressed.statement());
    return rights;
  }

  private Result run(
      Addressed addressed, Rights rights, SessionState session, Cancellation cancellation) {
    Statement statement = addressed.statement();
    String catalog = addressed.catalog();
    if (!(statement instanceof Statement.ShowWarnings)) {
      session.setWarnings(List.of());
    }
    return switch (statement) {
      case Statement.Kill kill -> running.kill(kill, rights);
      case Statement.Inquiry inquiry -> answer(catalog, inquiry, session);
      case Statement.Change change when !catalog.equals(TableName.INTERNAL) ->
          new Result.Count(
              new ExternalStatements(metadata, scopes, session, catalog).run(change, cancellation),
              null,
              List.of());
      case Statement.Change change -> {
        Result.Count count = changes.run(change, session, cancellation);
        session.setWarnings(count.warnings());
        yield count;
      }
    };
  }

  private FormulaBinder binder(ZoneId zone) {
    SessionState session = new SessionState(Principal.SERVER);
    session.restore(null, Map.of(Settings.TIME_ZONE, zone.getId()));
    return new FormulaBinder(facts(session));
  }

  private static boolean reachesBeyondSession(Statement statement) {
    return switch (statement) {
      case Statement.Inquiry _,
          Statement.Use _,
          Statement.Switch _,
          Statement.SetVariables _,
          Statement.TransactionStep _ ->
          false;
      default -> true;
    };
  }

  private static boolean needsNoLeader(String sql) {
    return !DataStatements.accepts(sql)
        && StatementParser.parse(sql, TableName.INTERNAL).statement()
            instanceof Statement.Leaderless;
  }

  private Listing answer(String catalog, Statement.Inquiry inquiry, SessionState session) {
    if (!catalog.equals(TableName.INTERNAL)
        && !(inquiry instanceof Statement.Browsing || inquiry instanceof Statement.Filtered)) {
      throw ExternalStatements.onlyInternal(catalog);
    }
    try (SnapshotLease lease = metadata.lease()) {
      StatementScope scope = scopes.open(session, lease.snapshot());
      NameListings names = new NameListings(scope, session, catalog);
      return new Inquiries(metadata, peers, names, running, jobs, session, clock).answer(inquiry);
    }
  }
}
