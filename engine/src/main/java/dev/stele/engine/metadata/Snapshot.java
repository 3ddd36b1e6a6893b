package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * Every database and table at one moment. Immutable.
 *
 * @param sequence rises with every change that is committed; it names the snapshot
 * @param databases by name, which is case-sensitive
 * @param catalogs the external ones, by name
 */
public record Snapshot(
    long sequence,
    PSortedMap<String, Database> databases,
    RecycleBin bin,
    Cluster cluster,
    Holders holders,
    OpenTransactions transactions,
    PSortedMap<String, CatalogDefinition> catalogs,
    RoutineJobs jobs,
    Accounts accounts) {
  public static final Snapshot EMPTY =
      new Snapshot(
          0,
          TreePMap.empty(),
          RecycleBin.EMPTY,
          Cluster.EMPTY,
          Holders.EMPTY,
          OpenTransactions.EMPTY,
          TreePMap.empty(),
          RoutineJobs.EMPTY,
          Accounts.EMPTY);

  /** Fails with DATABASE_NOT_FOUND if there is no such database. */
  public Database database(String name) {
    Database database = databases.get(name);
    if (database == null && TableName.isInformationSchema(name)) {
      throw new SteleException(
          ErrorCode.NOT_SUPPORTED, "The tables of " + name + " can only be queried and described.");
    }
    if (database == null) {
      throw new SteleException(
          ErrorCode.DATABASE_NOT_FOUND,
          "Unknown database '" + name + "'. SHOW DATABASES lists those that exist.");
    }
    return database;
  }

  /** Fails with DATABASE_NOT_FOUND if there is no such external catalog. */
  public CatalogDefinition catalog(String name) {
    CatalogDefinition catalog = catalogs.get(name);
    if (catalog == null) {
      throw new SteleException(
          ErrorCode.DATABASE_NOT_FOUND,
          "Unknown catalog '" + name + "'. SHOW CATALOGS lists those that exist.");
    }
    return catalog;
  }

  /** Fails with DATABASE_NOT_FOUND or TABLE_NOT_FOUND if there is no such table. */
  public TableState table(TableName name) {
    requireInternal(name.catalog());
    TableState table = database(name.database()).find(name.table()).orElse(null);
    if (table == null && findView(name).isPresent()) {
      throw new SteleException(
          ErrorCode.NOT_SUPPORTED,
          "Expected a table, but '%s' is a view in the SQL of %s."
              .formatted(name, view(name).dialect()));
    }
    if (table == null) {
      throw new SteleException(
          ErrorCode.TABLE_NOT_FOUND,
          "Unknown table '" + name + "'. SHOW TABLES lists those that exist.");
    }
    return table;
  }

  /** A table as queries read it: each tablet also has its unsealed segments, after the others. */
  public TableState queried(TableName name) {
    TableState table = table(name);
    return table.plusUnsealed(jobs.unsealed(table.descriptor().id()));
  }

  public Optional<TableState> findTable(TableName name) {
    return Optional.ofNullable(databases.get(name.database()))
        .filter(_ -> name.catalog().equals(TableName.INTERNAL))
        .flatMap(database -> database.find(name.table()));
  }

  /** A view in any engine's SQL. */
  public Optional<ViewDescriptor> findView(TableName name) {
    return Optional.ofNullable(databases.get(name.database()))
        .filter(_ -> name.isInternal())
        .map(database -> database.views().get(name.table()));
  }

  /** Fails with DATABASE_NOT_FOUND or TABLE_NOT_FOUND if there is no such view. */
  public ViewDescriptor view(TableName name) {
    ViewDescriptor view = database(name.database()).views().get(name.table());
    if (view == null) {
      throw new SteleException(
          ErrorCode.TABLE_NOT_FOUND,
          findTable(name).isPresent()
              ? "Expected a view, but '" + name + "' is a table."
              : "Unknown view '" + name + "'. SHOW VIEWS lists those that exist.");
    }
    return view;
  }

  /** The table with this id, whatever its name has become. */
  public Optional<TableState> findTable(long id) {
    return tables().filter(table -> table.descriptor().id() == id).findFirst();
  }

  /** Every table, in order of database and name. */
  public Stream<TableState> tables() {
    return databases.values().stream().flatMap(database -> database.tables().values().stream());
  }

  /**
   * Every table whose files must stay: also the drafts, and those in the recycle bin. A dropped
   * partition is a table of its own here, which shares the id of the one that it came from.
   */
  public Stream<TableState> allTables() {
    return Stream.concat(
        databases.values().stream().flatMap(Database::tablesAndDrafts),
        bin.items().stream().flatMap(item -> item.tables().stream()));
  }

  /** Every segment whose file must stay. */
  public Stream<SegmentRef> segments() {
    return Stream.of(
            allTables().flatMap(TableState::segments), transactions.segments(), jobs.unsealed())
        .flatMap(segments -> segments);
  }

  /** Fails unless the database exists and has no table or view with this name. */
  public void requireFree(TableName name) {
    if (database(name.database()).find(name.table()).isPresent()) {
      throw new SteleException(ErrorCode.TABLE_EXISTS, "Table '" + name + "' already exists");
    }
    if (database(name.database()).views().containsKey(name.table())) {
      throw new SteleException(ErrorCode.TABLE_EXISTS, "View '" + name + "' already exists");
    }
  }

  /** Fails with DATABASE_NOT_FOUND unless this is the catalog of Stele's own tables. */
  public static void requireInternal(String catalog) {
    if (!catalog.equals(TableName.INTERNAL)) {
      throw new SteleException(
          ErrorCode.DATABASE_NOT_FOUND,
          "Expected a table of Stele's own, in catalog '%s', but the catalog is '%s'."
              .formatted(TableName.INTERNAL, catalog));
    }
  }

  /** Fails with CONFLICT unless the table that had this name and id still has them. */
  public TableState sameTable(TableName name, long id) {
    return findTable(name)
        .filter(table -> table.descriptor().id() == id)
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.CONFLICT,
                    "Table %s was dropped, renamed or replaced in the meantime. Nothing was changed."
                        .formatted(name)));
  }

  /** The next snapshot, in which this database is added or replaced. */
  Snapshot with(Database database) {
    return new Snapshot(
        sequence + 1,
        databases.plus(database.name(), database),
        bin,
        cluster,
        holders,
        transactions,
        catalogs,
        jobs,
        accounts);
  }

  /** The next snapshot, in which this table is added or replaced. */
  Snapshot with(TableState table) {
    return with(database(table.descriptor().name().database()).with(table));
  }

  /** The next snapshot, which lacks this database. */
  Snapshot without(String database) {
    return new Snapshot(
        sequence + 1,
        databases.minus(database),
        bin,
        cluster,
        holders,
        transactions,
        catalogs,
        jobs,
        accounts);
  }

  /** The next snapshot, which lacks this table. */
  Snapshot without(TableName table) {
    return with(database(table.database()).without(table.table()));
  }

  /** The next snapshot, which has this recycle bin. */
  Snapshot with(RecycleBin newBin) {
    return new Snapshot(
        sequence + 1, databases, newBin, cluster, holders, transactions, catalogs, jobs, accounts);
  }

  /** The next snapshot, which has these members and settings. */
  Snapshot with(Cluster newCluster) {
    return new Snapshot(
        sequence + 1, databases, bin, newCluster, holders, transactions, catalogs, jobs, accounts);
  }

  /** The next snapshot, which has these holders. */
  Snapshot with(Holders newHolders) {
    return new Snapshot(
        sequence + 1, databases, bin, cluster, newHolders, transactions, catalogs, jobs, accounts);
  }

  /** The next snapshot, which has these transactions. */
  Snapshot with(OpenTransactions newTransactions) {
    return new Snapshot(
        sequence + 1, databases, bin, cluster, holders, newTransactions, catalogs, jobs, accounts);
  }

  /** The next snapshot, in which this catalog is added or replaced, and begins a generation. */
  Snapshot with(CatalogDefinition catalog) {
    return withCatalogs(
        catalogs.plus(
            catalog.name(),
            new CatalogDefinition(
                catalog.name(), sequence + 1, catalog.properties(), catalog.comment())));
  }

  /** The next snapshot, which has these external catalogs. */
  Snapshot withCatalogs(PSortedMap<String, CatalogDefinition> newCatalogs) {
    return new Snapshot(
        sequence + 1, databases, bin, cluster, holders, transactions, newCatalogs, jobs, accounts);
  }

  /** The next snapshot, which has these routine load jobs. */
  Snapshot with(RoutineJobs newJobs) {
    return new Snapshot(
        sequence + 1, databases, bin, cluster, holders, transactions, catalogs, newJobs, accounts);
  }

  /** The next snapshot, which has these users and roles. */
  Snapshot with(Accounts newAccounts) {
    return new Snapshot(
        sequence + 1, databases, bin, cluster, holders, transactions, catalogs, jobs, newAccounts);
  }

  /** The next snapshot, in which this job is added or replaced. */
  Snapshot with(RoutineJob job) {
    return with(jobs.with(job));
  }

  /** Puts something that has been removed in the recycle bin, unless it is to go for good. */
  Snapshot discard(RecycleBin.Item item, CatalogCommand.Disposal disposal) {
    return disposal.force() ? this : with(bin.plus(item));
  }

  /** Takes something out of the recycle bin. */
  Snapshot retrieve(RecycleBin.Item item) {
    return with(bin.minus(List.of(item.receipt())));
  }
}
