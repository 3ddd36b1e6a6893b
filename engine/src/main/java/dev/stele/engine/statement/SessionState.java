package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.scan.ScanOrigin;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.engine.access.Principal;
import dev.stele.engine.exec.workload.QueryLabel;
import dev.stele.engine.load.commit.Transactions;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.settings.MySqlVariables;
import dev.stele.engine.settings.Setting;
import dev.stele.engine.settings.Settings;
import dev.stele.engine.settings.SplitLimits;
import dev.stele.engine.sql.parse.Hints;
import dev.stele.engine.sql.parse.Secrets;
import dev.stele.engine.sql.parse.ddl.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a session carries from one statement to the next. Thread-safe. */
public final class SessionState {
  /** Lower numbers are for MySQL's connections, whose ids must fit 31 bits. */
  public static final int MOST_CONNECTION_NUMBERS = 2_000_000;

  /** Another engine keeps its query's time, and may leave one scan unread while it runs others. */
  private static final Map<String, String> OF_CONNECTORS =
      Map.of(Setting.QUERY_TIMEOUT.toString(), "0", Setting.NET_WRITE_TIMEOUT.toString(), "3600");

  private final Shared shared;
  private final @Nullable Running running;
  private final @Nullable Place pinned;

  /** The state itself, which the views that statements have of it share. */
  private static final class Shared {
    final SessionTransaction transaction;
    volatile long id;
    volatile boolean mySql;
    final Principal principal;
    volatile Place place = new Place(TableName.INTERNAL, null);
    volatile Settings settings = Settings.DEFAULT;
    volatile List<String> warnings = List.of();

    Shared(long id, Principal principal, SessionTransaction transaction) {
      this.transaction = transaction;
      this.id = id;
      this.principal = principal;
    }
  }

  /** What names without a catalog or a database refer to. */
  private record Place(String catalog, @Nullable String database) {}

  /** The statement that has this view. */
  private record Running(String queryId, String text, Setting timeout) {}

  /** A session for the server's own work. */
  public SessionState(Principal principal) {
    this(0, principal);
  }

  SessionState(long id, Principal principal) {
    this(new Shared(id, principal, new SessionTransaction()), null, null);
  }

  private SessionState(Shared shared, @Nullable Running running, @Nullable Place pinned) {
    this.pinned = pinned;
    this.shared = shared;
    this.running = running;
  }

  public Principal principal() {
    return shared.principal;
  }

  /** What KILL and SHOW PROCESSLIST call it. */
  public long id() {
    return shared.id;
  }

  public String user() {
    return shared.principal.user();
  }

  /** Makes this the session of a MySQL client, which ends with its connection. */
  public void bindToMySqlConnection(long connectionId) {
    shared.id = connectionId;
    shared.mySql = true;
    shared.transaction.allow();
  }

  public boolean autoCommits() {
    return shared.transaction.autoCommits();
  }

  public boolean isInTransaction() {
    return shared.transaction.isOpen();
  }

  /** Rolls back, and forgets what has been set. */
  public void reset() {
    shared.transaction.reset();
    shared.settings = Settings.DEFAULT;
  }

  boolean speaksMySql() {
    return shared.mySql;
  }

  SessionTransaction transaction() {
    return shared.transaction;
  }

  public String catalog() {
    return place().catalog();
  }

  public Optional<String> database() {
    return Optional.ofNullable(place().database());
  }

  /** The settings that have been set and the current catalog, as {@link #restore} takes them. */
  public Map<String, String> changedSettings() {
    Map<String, String> changed = new HashMap<>(shared.settings.asText());
    if (!catalog().equals(TableName.INTERNAL)) {
      changed.put(TableName.CURRENT_CATALOG, catalog());
    }
    return changed;
  }

  /** Becomes like a session on another node, whose database may since have been dropped. */
  public void restore(@Nullable String itsDatabase, Map<String, String> itsSettings) {
    Map<String, String> values = new HashMap<>(itsSettings);
    values.remove(TableName.CURRENT_CATALOG);
    shared.settings = shared.settings.with(values.entrySet(), Setting.Reach.STATEMENT);
    enter(itsSettings.getOrDefault(TableName.CURRENT_CATALOG, TableName.INTERNAL), itsDatabase);
  }

  /** This session, as if that were its current database. */
  public SessionState in(@Nullable String wanted) {
    return new SessionState(shared, running, new Place(catalog(), wanted));
  }

  /**
   * This session, in the catalog and database that it is in now. Its other calls may move it, but a
   * statement's names must mean the same when it runs as when its privileges were checked.
   */
  SessionState pinned() {
    return pinned != null ? this : new SessionState(shared, running, shared.place);
  }

  /** A copy that is in a transaction which the client holds. New attempts go to the list. */
  public SessionState within(
      Transactions transactions, TransactionHandle handle, List<AttemptToken> attempts) {
    return copy(SessionTransaction.of(transactions, handle, attempts));
  }

  /** A copy for a part of a connector's query. Fails with INVALID_SETTING on a bad setting. */
  public SessionState ofConnector(String queryId, ScanOrigin origin, Snapshot snapshot) {
    SessionState copy = copy().running(queryId, origin.description(), Setting.QUERY_TIMEOUT);
    copy.assign(OF_CONNECTORS.entrySet(), snapshot);
    copy.assign(origin.settings().entrySet(), snapshot);
    return copy;
  }

  /** This session as one statement sees it. What the statement changes, it changes in both. */
  SessionState running(String queryId, String text, Setting timeout) {
    return new SessionState(shared, new Running(queryId, text, timeout), place());
  }

  /** That of the statement that has this view; for any other work, a new one. */
  QueryLabel label(Snapshot snapshot) {
    Running of =
        running != null ? running : new Running(QueryLabel.newId(), "", Setting.INSERT_TIMEOUT);
    Settings all = settings(snapshot);
    return new QueryLabel(
        of.queryId(),
        shared.id,
        principal().id(),
        place().database(),
        of.text(),
        all,
        all.number(of.timeout()));
  }

  /**
   * This session, or for a statement with hints a copy that has their settings. One that Stele
   * lacks is passed over, since a hint for Doris is no reason to refuse a query.
   */
  SessionState hinted(String sql) {
    List<Map.Entry<String, String>> hints = Hints.settings(sql);
    if (hints.isEmpty()) {
      return this;
    }
    SessionState copy = copy();
    copy.shared.settings =
        shared.settings.with(
            hints.stream().filter(hint -> Settings.has(hint.getKey())).toList(),
            Setting.Reach.STATEMENT);
    return copy;
  }

  /** Clears the warnings, but for those about a new statement's hints. */
  void begin(String sql) {
    shared.warnings =
        Hints.settings(sql).stream()
            .map(Map.Entry::getKey)
            .filter(name -> !Settings.has(name))
            .map("The hint is ignored for '%s', which is no setting of Stele's"::formatted)
            .toList();
  }

  /** Its own, and the cluster's for the rest. */
  Settings settings(Snapshot snapshot) {
    return shared.settings.over(snapshot.cluster().settings());
  }

  /** Those of the last statement. */
  List<String> warnings() {
    return shared.warnings;
  }

  void setWarnings(List<String> warnings) {
    shared.warnings = warnings;
  }

  void enter(String newCatalog, @Nullable String newDatabase) {
    shared.place = new Place(newCatalog, newDatabase);
  }

  /** Leaves a database that has been dropped, if it is the current one. */
  void leave(String itsCatalog, String dropped) {
    if (shared.place.equals(new Place(itsCatalog, dropped))) {
      enter(itsCatalog, null);
    }
  }

  /** Makes all the assignments, or none. */
  void assign(Collection<Map.Entry<String, String>> assignments, Snapshot snapshot) {
    Map<String, Boolean> switches = new HashMap<>();
    List<Map.Entry<String, String>> settings = new ArrayList<>();
    for (Map.Entry<String, String> each : assignments) {
      if (Set.of(MySqlVariables.AUTOCOMMIT, MySqlVariables.READ_ONLY).contains(each.getKey())) {
        switches.put(each.getKey(), MySqlVariables.isOn(each.getKey(), each.getValue()));
      } else if (!MySqlVariables.accepts(each.getKey(), each.getValue())) {
        settings.add(each);
      }
    }
    synchronized (shared) {
      Settings changed = shared.settings.with(settings, Setting.Reach.STATEMENT);
      SplitLimits.checkChange(settings(snapshot), changed.over(snapshot.cluster().settings()));
      Optional.ofNullable(switches.get(MySqlVariables.AUTOCOMMIT))
          .ifPresent(shared.transaction::setAutoCommit);
      Optional.ofNullable(switches.get(MySqlVariables.READ_ONLY))
          .ifPresent(shared.transaction::setReadOnly);
      shared.settings = changed;
    }
  }

  /** A statement as the audit log has it: after the database that it ran in, and with no secret. */
  String audited(String sql) {
    String database = place().database();
    return "In %s%s: %s"
        .formatted(catalog(), database == null ? "" : "." + database, Secrets.hideIn(sql));
  }

  TableName resolve(Statement.Name name) {
    return TableName.internal(resolveDatabase(name.database()), name.table());
  }

  /** The named database, or else the current one. */
  String resolveDatabase(@Nullable String named) {
    String chosen = named == null ? place().database() : named;
    if (chosen == null) {
      throw new SteleException(
          ErrorCode.DATABASE_NOT_FOUND,
          "No database is selected. Name one in the statement, or choose one with USE.");
    }
    return chosen;
  }

  private Place place() {
    return pinned != null ? pinned : shared.place;
  }

  private SessionState copy() {
    return copy(shared.transaction);
  }

  private SessionState copy(SessionTransaction transaction) {
    Shared copy = new Shared(shared.id, shared.principal, transaction);
    copy.mySql = shared.mySql;
    copy.place = place();
    copy.settings = shared.settings;
    return new SessionState(copy, running, pinned);
  }
}
