package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.engine.access.Principal;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.commit.LoadOptions;
import dev.stele.engine.load.commit.Loader;
import dev.stele.engine.load.commit.Transactions;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.settings.Setting;
import dev.stele.engine.source.external.ExternalSource;
import dev.stele.engine.source.external.ExternalWrite;
import dev.stele.engine.sql.analyze.AnalyzedInsert;
import dev.stele.engine.sql.analyze.AnalyzedQuery;
import dev.stele.engine.sql.analyze.AnalyzedStatement;
import dev.stele.engine.sql.analyze.QueryAnalyzer;
import dev.stele.engine.sql.analyze.StatementShape;
import dev.stele.engine.sql.analyze.WriteLabel;
import dev.stele.engine.sql.parse.OutfileSyntax;
import dev.stele.engine.statement.lookup.BoundLookup;
import dev.stele.engine.statement.lookup.FoundRows;
import dev.stele.engine.statement.lookup.KeyLookups;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the statements that the query analyzer reads, and their EXPLAIN. Thread-safe. */
final class DataStatements {
  private final Metadata metadata;
  private final StatementScopes scopes;
  private final Loader loader;
  private final KeyLookups lookups = new KeyLookups();

  DataStatements(Metadata metadata, StatementScopes scopes, Loader loader) {
    this.metadata = metadata;
    this.scopes = scopes;
    this.loader = loader;
  }

  static boolean accepts(String sql) {
    return QueryAnalyzer.accepts(sql) || Explain.of(sql).isPresent();
  }

  /** The rows of a key lookup whose shape is known; null for any other statement. */
  Result.@Nullable LookedUp lookUp(
      String sql, List<Literal> parameters, SessionState session, BooleanSupplier goOn) {
    if (session.transaction().hasWrites()) {
      return null;
    }
    try (SnapshotLease lease = metadata.lease()) {
      BoundLookup lookup = findLookup(sql, parameters, session, lease.snapshot());
      FoundRows rows = lookup == null ? null : lookup.run(goOn);
      return rows == null ? null : new LookupResult(rows);
    }
  }

  Result execute(
      String sql, List<Literal> parameters, SessionState session, Cancellation cancellation) {
    if (QueryAnalyzer.edits(sql)) {
      return new Edit(metadata, loader, scopes, session, null, cancellation).run(sql, parameters);
    }
    OutfileSyntax outfile = OutfileSyntax.of(sql);
    if (outfile != null) {
      try (SnapshotLease lease = metadata.lease()) {
        StatementScope scope = scopes.open(session, lease.snapshot());
        scope.rights().requireAdmin("have the server write a file");
        scope.rights().noteChange(session.audited(sql));
        AnalyzedQuery query = (AnalyzedQuery) scope.analyze(outfile.query(), parameters);
        session.transaction().requireSettled(query.plan());
        return Export.run(outfile, query, scope, scopes.catalogs().lakes(), cancellation);
      }
    }
    Explain explain = Explain.of(sql).orElse(null);
    String subject = explain == null ? sql : explain.subject(sql);
    try (SnapshotLease lease = metadata.lease()) {
      StatementScope scope = scopes.open(session, lease.snapshot());
      CachedPlan cached = explain == null ? scopes.plans().find(sql, parameters, scope) : null;
      AnalyzedStatement statement =
          cached == null ? scope.analyze(subject, parameters) : cached.query();
      BoundLookup lookup =
          statement instanceof AnalyzedQuery query
                  && isInternal(session)
                  && lookups.learn(
                      subject, parameters, scope.facts().database(), scope.snapshot(), query)
              ? findLookup(subject, parameters, session, scope.snapshot())
              : null;
      if (explain != null) {
        return explain.run(statement, lookup, scope::plan);
      }
      if (!(statement instanceof AnalyzedQuery query)) {
        return insert(
                List.of((AnalyzedInsert) statement),
                null,
                scope,
                session.transaction(),
                cancellation)
            .getFirst();
      }
      session.transaction().requireSettled(query.plan());
      FoundRows found = lookup == null ? null : lookup.run();
      if (found != null) {
        return new LookupResult(found);
      }
      return QueryResult.plan(
          cached == null ? scopes.plans().add(sql, parameters, scope, query) : cached,
          scope,
          lease);
    }
  }

  /** Plans a query in full, even if it is a key lookup. */
  Result.QueryRows plan(String sql, List<Literal> parameters, SessionState session) {
    try (SnapshotLease lease = metadata.lease()) {
      StatementScope scope = scopes.open(session, lease.snapshot());
      CachedPlan cached = scopes.plans().find(sql, parameters, scope);
      if (cached != null) {
        return QueryResult.plan(cached, scope, lease);
      }
      if (QueryAnalyzer.accepts(sql)
          && scope.analyze(sql, parameters) instanceof AnalyzedQuery query) {
        return QueryResult.plan(scopes.plans().add(sql, parameters, scope, query), scope, lease);
      }
    }
    throw new SteleException(
        ErrorCode.INVALID_STATEMENT, "Only a query has endpoints; execute this statement instead");
  }

  Result.QueryRows plan(PortableQuery query, SnapshotLease lease, Principal user) {
    SessionState session =
        new SessionState(user).running(query.id(), "An endpoint of a query", Setting.QUERY_TIMEOUT);
    session.restore(null, query.settings());
    StatementScope scope = scopes.open(session, lease.snapshot());
    return QueryResult.plan(query.columns(), query.plan(), scope, lease);
  }

  SnapshotReader reader(Snapshot snapshot, UnaryOperator<Literal> literals, SessionState session) {
    return new SnapshotReader(scopes.open(session, snapshot), literals);
  }

  WriteLabel labelOf(String sql, String otherwise, SessionState session) {
    return scopes.open(session, metadata.snapshot()).analyzer().labelOf(sql, otherwise);
  }

  /** The runs of an INSERT are one load. Each run of an UPDATE or a DELETE commits by itself. */
  List<Result.Count> executeBatch(
      String sql,
      List<List<Literal>> rows,
      @Nullable String label,
      SessionState session,
      Cancellation cancellation) {
    if (QueryAnalyzer.edits(sql)) {
      return new Edit(metadata, loader, scopes, session, label, cancellation).runEach(sql, rows);
    }
    try (SnapshotLease lease = metadata.lease()) {
      StatementScope scope = scopes.open(session, lease.snapshot());
      List<AnalyzedInsert> inserts = new ArrayList<>();
      for (List<Literal> parameters : rows) {
        if (!(QueryAnalyzer.accepts(sql)
            && scope.analyze(sql, parameters) instanceof AnalyzedInsert insert)) {
          throw new SteleException(
              ErrorCode.INVALID_STATEMENT,
              "Only an INSERT, an UPDATE or a DELETE takes several rows of parameters");
        }
        inserts.add(insert);
      }
      return inserts.isEmpty()
          ? List.of()
          : insert(inserts, label, scope, session.transaction(), cancellation);
    }
  }

  StatementShape describe(String sql, SessionState session) {
    QueryAnalyzer analyzer = scopes.open(session, metadata.snapshot()).analyzer();
    OutfileSyntax outfile = OutfileSyntax.of(sql);
    if (outfile != null) {
      return new StatementShape(analyzer.describe(outfile.query()).parameters(), List.of());
    }
    return Explain.of(sql)
        .map(explain -> analyzer.describe(explain.subject(sql)).parameters())
        .map(parameters -> new StatementShape(parameters, List.of(Explain.COLUMN)))
        .orElseGet(() -> analyzer.describe(sql));
  }

  private @Nullable BoundLookup findLookup(
      String sql, List<Literal> parameters, SessionState session, Snapshot snapshot) {
    return isInternal(session) && session.settings(snapshot).get(Setting.ENABLE_PRUNING)
        ? lookups.find(
            sql,
            parameters,
            session.database().orElse(null),
            snapshot,
            Requirements.readable(scopes.store().at(snapshot), scopes.rightsOf(session)))
        : null;
  }

  /** Lookups are known by their text and database, which mean other tables in another catalog. */
  private static boolean isInternal(SessionState session) {
    return session.catalog().equals(TableName.INTERNAL);
  }

  /** The INSERTs come from one text, so they differ only in their sources. */
  private List<Result.Count> insert(
      List<AnalyzedInsert> inserts,
      @Nullable String defaultLabel,
      StatementScope scope,
      SessionTransaction transaction,
      Cancellation cancellation) {
    AnalyzedInsert first = inserts.getFirst();
    scope.rights().require(Privilege.LOAD, first.table());
    transaction.requireWritable();
    transaction.requireSettled(first.source());
    if (!first.table().isInternal()
        && scope.tables().table(first.table()) instanceof ExternalSource external) {
      if (first.label() != null) {
        throw new SteleException(
            ErrorCode.NOT_SUPPORTED, "WITH LABEL is not supported for a table outside Stele");
      }
      transaction.requireAutoCommit("an INSERT into a table outside Stele");
      try (ExternalWrite write = external.table().write(first.overwrite())) {
        return Insert.into(write, first.table(), first.columns(), scope, cancellation).run(inserts);
      }
    }
    LoadOptions options =
        Insert.options(first, scope)
            .withLabel(first.label() == null ? defaultLabel : first.label());
    if (transaction.defers()) {
      Transactions transactions =
          loader.transactions(
              scope.rights().principal().id(),
              (privilege, table) ->
                  scopes.access().apply(scope.rights().principal()).require(privilege, table));
      return transaction.insert(
          first.table(),
          options,
          transactions,
          (load, stage) ->
              new Insert(load::append, stage, null, scope::plan, cancellation).run(inserts));
    }
    try (Load load = loader.begin(scope.snapshot(), first.table(), options, cancellation)) {
      return new Insert(load, scope::plan, cancellation).run(inserts);
    }
  }
}
