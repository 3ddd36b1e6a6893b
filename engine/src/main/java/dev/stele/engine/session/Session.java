package dev.stele.engine.session;

import dev.stele.api.expression.Literal;
import dev.stele.api.scan.ScanOrigin;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.engine.access.Rights;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.commit.LoadOptions;
import dev.stele.engine.load.commit.Loader;
import dev.stele.engine.load.commit.Transactions;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.sql.analyze.FormulaBinder;
import dev.stele.engine.sql.analyze.StatementShape;
import dev.stele.engine.sql.analyze.WriteLabel;
import dev.stele.engine.sql.parse.ddl.Addressed;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.statement.Cancellation;
import dev.stele.engine.statement.CatalogAccess;
import dev.stele.engine.statement.LoadShape;
import dev.stele.engine.statement.PortableQuery;
import dev.stele.engine.statement.Result;
import dev.stele.engine.statement.SessionState;
import dev.stele.engine.statement.SnapshotReader;
import dev.stele.engine.statement.StatementRunner;
import dev.stele.engine.statement.catalog.CatalogBrowser;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A logged-in user, with a current database and settings. Thread-safe. */
public final class Session {
  private final SessionState state;
  private final Metadata metadata;
  private final StatementRunner statements;
  private final Loader loader;

  /** A session for a user who has been authenticated. */
  public Session(SessionState state, Metadata metadata, StatementRunner statements, Loader loader) {
    this.state = state;
    this.metadata = metadata;
    this.statements = statements;
    this.loader = loader;
  }

  public String user() {
    return state.user();
  }

  /** Makes this the session of a MySQL client. It may hold a transaction until it is reset. */
  public void bindToMySqlConnection(long connectionId) {
    state.bindToMySqlConnection(connectionId);
  }

  public boolean autoCommits() {
    return state.autoCommits();
  }

  public boolean isInTransaction() {
    return state.isInTransaction();
  }

  /** Rolls back, and forgets what has been set. */
  public void reset() {
    state.reset();
  }

  /** What the user may do now. */
  public Rights rights() {
    metadata.sync();
    return statements.rightsOf(state);
  }

  /** The name of the current catalog. */
  public String catalogName() {
    return state.catalog();
  }

  public Optional<String> database() {
    return state.database();
  }

  /** Sets the current database, as USE does. */
  public void use(String database) {
    metadata.sync();
    statements.execute(
        new Addressed(state.catalog(), new Statement.Use(database)), state, new Cancellation());
  }

  /** Changes a setting, as SET does. */
  public void set(String name, String value) {
    statements.execute(
        new Addressed(
            TableName.INTERNAL, new Statement.SetVariables(List.of(Map.entry(name, value)))),
        state,
        new Cancellation());
  }

  /** The settings that have been set and the current catalog, as {@link #restore} takes them. */
  public Map<String, String> changedSettings() {
    return state.changedSettings();
  }

  /** Takes over from a session on another node. */
  public void restore(@Nullable String database, Map<String, String> settings) {
    state.restore(database, settings);
  }

  public Result execute(String sql) {
    return execute(sql, List.of());
  }

  /**
   * Runs one statement. A query is only planned here, and runs when its rows are opened. The caller
   * closes the result.
   */
  public Result execute(String sql, List<Literal> parameters) {
    return execute(sql, parameters, new Cancellation());
  }

  /** Like {@link #execute(String, List)}, for a statement that another thread may cancel. */
  public Result execute(String sql, List<Literal> parameters, Cancellation cancellation) {
    statements.syncFor(sql);
    return statements.execute(sql, parameters, state, cancellation);
  }

  /**
   * Runs a statement only if it is a key lookup of a shape that has been run before, which takes
   * microseconds unless it must read the disk. Otherwise, and always in a cluster of several nodes,
   * does nothing and returns null.
   *
   * @param goOn is asked between reads; once it says no, the result is null too
   */
  public Result.@Nullable LookedUp lookUp(
      String sql, List<Literal> parameters, BooleanSupplier goOn) {
    return metadata.isAlone() ? statements.lookUp(sql, parameters, state, goOn) : null;
  }

  /**
   * Runs a write once for each row of parameters, and counts each run. The runs of an INSERT are
   * one load; each run of an UPDATE or a DELETE commits by itself.
   */
  public List<Result.Count> executeBatch(
      String sql, List<List<Literal>> parameterRows, Cancellation cancellation) {
    return write(sql, parameterRows, state.database().orElse(null), null, cancellation);
  }

  /**
   * Like {@link #executeBatch}, for a client that may have to send the statement again.
   *
   * @param database stands in for the current one
   * @param label is used unless the statement has its own
   */
  public List<Result.Count> write(
      String sql,
      List<List<Literal>> parameterRows,
      @Nullable String database,
      @Nullable String label,
      Cancellation cancellation) {
    metadata.sync();
    return statements.executeBatch(sql, parameterRows, label, state.in(database), cancellation);
  }

  /** This session as it is now, in a transaction. Its INSERTs add their attempts to the list. */
  public Session within(TransactionHandle transaction, List<AttemptToken> attempts) {
    return new Session(
        state.within(transactions(), transaction, attempts), metadata, statements, loader);
  }

  /** The load that can stand for many runs of an INSERT, if there is one. */
  public Optional<LoadShape> describeLoad(String sql) {
    metadata.sync();
    return statements.describeLoad(sql, state);
  }

  /** The label that {@link #write} uses, given the same arguments. */
  public WriteLabel labelOf(String sql, @Nullable String database, String label) {
    return statements.labelOf(sql, label, state.in(database));
  }

  /** Plans a query so that it can be read in parts, and refuses any other statement. */
  public Result.QueryRows plan(String sql, List<Literal> parameters) {
    metadata.sync();
    return statements.plan(sql, parameters, state);
  }

  /** Plans another node's query, on the snapshot that it read. The caller keeps its lease. */
  public Result.QueryRows plan(PortableQuery query, SnapshotLease lease) {
    return statements.plan(query, lease, state.principal());
  }

  /**
   * Serves typed plans at a snapshot that the caller keeps leased.
   *
   * @param literals fails on a value that does not fit its type
   */
  public SnapshotReader reader(Snapshot snapshot, UnaryOperator<Literal> literals) {
    return statements.reader(snapshot, literals, state);
  }

  /**
   * The same, for reading a part of a connector's query.
   *
   * @param queryId the same for all of its parts
   */
  public SnapshotReader reader(
      Snapshot snapshot, UnaryOperator<Literal> literals, String queryId, ScanOrigin origin) {
    return statements.reader(snapshot, literals, state.ofConnector(queryId, origin, snapshot));
  }

  /** Stops every reading of a query's rows, on every node. */
  public void stop(Result.QueryRows query) {
    statements.stop(query.queryId());
  }

  /** Checks a statement without running it. */
  public StatementShape describe(String sql) {
    statements.syncFor(sql);
    return statements.describe(sql, state);
  }

  /**
   * Begins a load, which the caller closes. Fails with a {@code LabelExistsException} if a load
   * into this table holds or has committed the label.
   *
   * @param label generated if null
   * @param columns the columns that the batches hold; none means the visible ones, in order
   */
  public Load beginLoad(TableName table, @Nullable String label, List<String> columns) {
    return beginLoad(table, LoadOptions.DEFAULT.withLabel(label).withColumns(columns));
  }

  /** Like {@link #beginLoad(TableName, String, List)}, for any kind of load. */
  public Load beginLoad(TableName table, LoadOptions options) {
    rights().require(Privilege.LOAD, table);
    Load load = loader.begin(metadata.snapshot(), table, options);
    load.checkAtCommit(() -> require(Privilege.LOAD, table));
    return load;
  }

  /** Binds the expressions of a load that begins now. */
  public FormulaBinder formulas() {
    return new FormulaBinder(statements.facts(state));
  }

  /** This user's transactions, whichever session or node began them. */
  public Transactions transactions() {
    return loader.transactions(state.principal().id(), this::require);
  }

  /** Begins a transaction that creates its table; see {@link TableFromWriters#begin}. */
  public TransactionHandle beginCreation(
      String sql, boolean replaces, TransactionOptions options, long nonce) {
    return statements.creations().begin(state, rights(), sql, replaces, options, nonce);
  }

  /** The databases and tables of every catalog, as they are now. */
  public CatalogBrowser browser() {
    return statements.browser(snapshot(), state);
  }

  public CatalogAccess catalog() {
    return new CatalogAccess(metadata, rights());
  }

  public LabelState labelState(String database, String label) {
    rights().requireWithin(Privilege.LOAD, database);
    return loader.labelState(database, label);
  }

  /** The state for a load into this table. Fails with LABEL_MISMATCH if another's has committed. */
  public LabelState labelState(TableName table, String label) {
    rights().require(Privilege.LOAD, table);
    return loader.labelState(table, label);
  }

  /** The count of the write that committed this label; empty if none has. */
  public Optional<Long> committedRows(String database, String label) {
    rights().requireWithin(Privilege.LOAD, database);
    return loader.committedRows(database, label);
  }

  /** A table on which the user has some privilege. */
  public TableDescriptor table(TableName name) {
    rights().requireSight(name);
    return metadata.snapshot().table(name).descriptor();
  }

  /** All the metadata as it is now, whatever the user may see of it. */
  public Snapshot snapshot() {
    metadata.sync();
    return metadata.snapshot();
  }

  private void require(Privilege privilege, TableName table) {
    statements.rightsOf(state).require(privilege, table);
  }
}
