package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.plan.Plan;
import dev.stele.engine.exec.Query;
import dev.stele.engine.exec.QueryRunner;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.commit.Loader;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.settings.Setting;
import dev.stele.engine.settings.Settings;
import dev.stele.engine.sql.analyze.AnalyzedInsert;
import dev.stele.engine.sql.analyze.AnalyzedQuery;
import dev.stele.engine.sql.analyze.AnalyzedStatement;
import dev.stele.engine.sql.analyze.QueryAnalyzer;
import dev.stele.engine.sql.analyze.SessionFacts;
import dev.stele.engine.sql.analyze.StatementShape;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.sql.parse.ddl.StatementParser;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.time.Clock;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Runs statements, each on one snapshot. The first keyword sends a statement to the query analyzer
 * or to the grammar of all the others. Thread-safe.
 */
public final class StatementRunner {
  private final Metadata metadata;
  private final SegmentStore store;
  private final QueryRunner queries;
  private final Loader loader;
  private final Clock clock;
  private final String version;
  private final Changes changes;

  public StatementRunner(
      Metadata metadata,
      SegmentStore store,
      QueryRunner queries,
      Loader loader,
      Clock clock,
      String version) {
    this.metadata = metadata;
    this.store = store;
    this.queries = queries;
    this.loader = loader;
    this.clock = clock;
    this.version = version;
    this.changes = new Changes(metadata, clock);
  }

  public Result execute(
      String sql, List<Literal> parameters, SessionState session, Cancellation cancellation) {
    Optional<Explain> explain = Explain.of(sql);
    if (explain.isEmpty() && !QueryAnalyzer.accepts(sql)) {
      Statement statement = StatementParser.parse(sql);
      if (!parameters.isEmpty()) {
        throw new SteleException(
            ErrorCode.INVALID_STATEMENT, "Only a query or an INSERT takes parameters");
      }
      return execute(statement, session);
    }
    try (SnapshotLease lease = metadata.lease()) {
      Scope scope = begin(session, lease);
      if (explain.isPresent()) {
        String subject = explain.get().subject(sql);
        return explain.get().run(scope.analyze(subject, parameters), scope::plan);
      }
      return switch (scope.analyze(sql, parameters)) {
        case AnalyzedQuery query -> {
          Query planned = scope.plan(query.plan());
          yield new QueryResult(query.columns(), query.plan(), lease.share(), planned);
        }
        case AnalyzedInsert insert -> scope.insert(List.of(insert), cancellation).getFirst();
      };
    }
  }

  /** Runs a statement that has been parsed. */
  public Result execute(Statement statement, SessionState session) {
    if (!(statement instanceof Statement.ShowWarnings)) {
      session.setWarnings(List.of());
    }
    return switch (statement) {
      case Statement.Inquiry inquiry -> answer(inquiry, session);
      case Statement.Change change -> {
        Result.Count count = changes.run(change, session);
        session.setWarnings(count.warnings());
        yield count;
      }
    };
  }

  /** Runs an INSERT once for each row of parameters, all as one load. */
  public List<Result.Count> executeBatch(
      String sql,
      List<List<Literal>> parameterRows,
      SessionState session,
      Cancellation cancellation) {
    try (SnapshotLease lease = metadata.lease()) {
      Scope scope = begin(session, lease);
      List<AnalyzedInsert> inserts = new ArrayList<>();
      for (List<Literal> parameters : parameterRows) {
        if (!(QueryAnalyzer.accepts(sql)
            && scope.analyze(sql, parameters) instanceof AnalyzedInsert insert)) {
          throw new SteleException(
              ErrorCode.INVALID_STATEMENT, "Only an INSERT takes several rows of parameters");
        }
        inserts.add(insert);
      }
      return inserts.isEmpty() ? List.of() : scope.insert(inserts, cancellation);
    }
  }

  public StatementShape describe(String sql, SessionState session) {
    Optional<Explain> explain = Explain.of(sql);
    if (explain.isPresent()) {
      StatementShape subject =
          new Scope(session, metadata.snapshot()).analyzer().describe(explain.get().subject(sql));
      return new StatementShape(subject.parameters(), List.of(Explain.COLUMN));
    }
    if (QueryAnalyzer.accepts(sql)) {
      return new Scope(session, metadata.snapshot()).analyzer().describe(sql);
    }
    return new StatementShape(
        List.of(),
        StatementParser.parse(sql) instanceof Statement.Inquiry inquiry
            ? answer(inquiry, session).columns()
            : List.of());
  }

  private Listing answer(Statement.Inquiry inquiry, SessionState session) {
    return new Inquiries(metadata.snapshot(), session, clock).answer(inquiry);
  }

  private Scope begin(SessionState session, SnapshotLease lease) {
    session.setWarnings(List.of());
    return new Scope(session, lease.snapshot());
  }

  /** What stays fixed while one statement runs. */
  private final class Scope {
    private final Snapshot snapshot;
    private final Settings settings;
    private final SessionFacts facts;

    Scope(SessionState session, Snapshot snapshot) {
      this.snapshot = snapshot;
      settings = session.settings();
      facts =
          new SessionFacts(
              session.database().orElse(null),
              session.user(),
              LocalDateTime.now(clock),
              version,
              this::variable);
    }

    QueryAnalyzer analyzer() {
      return new QueryAnalyzer(name -> snapshot.table(name).descriptor(), facts);
    }

    AnalyzedStatement analyze(String sql, List<Literal> parameters) {
      return analyzer().analyze(sql, parameters);
    }

    Query plan(Plan plan) {
      return queries.prepare(plan, store.at(snapshot), settings.queryOptions());
    }

    /** The INSERTs come from one text, so they differ only in their sources. */
    List<Result.Count> insert(List<AnalyzedInsert> inserts, Cancellation cancellation) {
      AnalyzedInsert first = inserts.getFirst();
      try (Load load = loader.begin(snapshot, first.table(), first.label(), first.columns())) {
        Insert insert = new Insert(load, this::plan, cancellation);
        List<Result.Count> counts = new ArrayList<>();
        inserts.forEach(each -> counts.add(insert.add(each.source())));
        insert.commit();
        return counts;
      }
    }

    private Literal variable(String name) {
      return name.equals("version")
          ? Literal.of(version)
          : Literal.of(settings.get(Setting.named(name)));
    }
  }
}
