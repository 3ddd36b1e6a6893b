package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import java.util.Optional;
import java.util.stream.Stream;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * Every database and table at one moment. Immutable.
 *
 * @param sequence how many changes have been committed; it names the snapshot
 * @param databases by name, which is case-sensitive
 */
public record Snapshot(long sequence, PSortedMap<String, Database> databases) {
  public static final Snapshot EMPTY = new Snapshot(0, TreePMap.empty());

  /** Fails with DATABASE_NOT_FOUND if there is no such database. */
  public Database database(String name) {
    Database database = databases.get(name);
    if (database == null) {
      throw new SteleException(
          ErrorCode.DATABASE_NOT_FOUND,
          "Unknown database '" + name + "'. SHOW DATABASES lists those that exist.");
    }
    return database;
  }

  /** Fails with DATABASE_NOT_FOUND or TABLE_NOT_FOUND if there is no such table. */
  public TableState table(TableName name) {
    requireInternal(name.catalog());
    TableState table = database(name.database()).tables().get(name.table());
    if (table == null) {
      throw new SteleException(
          ErrorCode.TABLE_NOT_FOUND,
          "Unknown table '" + name + "'. SHOW TABLES lists those that exist.");
    }
    return table;
  }

  public Optional<TableState> findTable(TableName name) {
    return Optional.ofNullable(databases.get(name.database()))
        .filter(_ -> name.catalog().equals(TableName.INTERNAL))
        .map(database -> database.tables().get(name.table()));
  }

  /** Every table, in order of database and name. */
  public Stream<TableState> tables() {
    return databases.values().stream().flatMap(database -> database.tables().values().stream());
  }

  /** Every committed segment. */
  public Stream<SegmentRef> segments() {
    return tables().flatMap(TableState::segments);
  }

  /** Fails with DATABASE_NOT_FOUND unless this is the catalog of Stele's own tables. */
  public static void requireInternal(String catalog) {
    if (!catalog.equals(TableName.INTERNAL)) {
      throw new SteleException(
          ErrorCode.DATABASE_NOT_FOUND,
          "Unknown catalog '" + catalog + "'. Stele's tables are in '" + TableName.INTERNAL + "'.");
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
    return new Snapshot(sequence + 1, databases.plus(database.name(), database));
  }

  /** The next snapshot, in which this table is added or replaced. */
  Snapshot with(TableState table) {
    return with(database(table.descriptor().name().database()).with(table));
  }

  /** The next snapshot, which lacks this database. */
  Snapshot without(String database) {
    return new Snapshot(sequence + 1, databases.minus(database));
  }
}
