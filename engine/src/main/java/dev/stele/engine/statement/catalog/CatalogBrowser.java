package dev.stele.engine.statement.catalog;

import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.ListedTable;
import dev.stele.api.table.ListedTable.Kind;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.engine.access.Rights;
import dev.stele.engine.metadata.Database;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.ViewDefinition;
import dev.stele.engine.source.external.ExternalCatalog;
import dev.stele.engine.source.external.OpenCatalogs;
import dev.stele.engine.source.external.TableVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists what all catalogs hold, in order of name, for JDBC's and Flight SQL's metadata. A null
 * catalog means every one that can be reached; one that is named and cannot be is an error.
 */
public final class CatalogBrowser {
  private final Snapshot snapshot;
  private final Rights rights;
  private final OpenCatalogs open;
  private final SystemTables system;
  private final Function<TableName, List<ColumnDescriptor>> viewColumns;

  /**
   * Lists what a user may see of one snapshot.
   *
   * @param viewColumns binds a view; if that fails, it is listed as it was when it was defined
   */
  public CatalogBrowser(
      Snapshot snapshot,
      Rights rights,
      OpenCatalogs open,
      SystemTables system,
      Function<TableName, List<ColumnDescriptor>> viewColumns) {
    this.snapshot = snapshot;
    this.rights = rights;
    this.open = open;
    this.system = system;
    this.viewColumns = viewColumns;
  }

  /** MySQL's name for a kind of table. */
  public static String typeName(Kind kind) {
    return switch (kind) {
      case SYSTEM_TABLE -> "SYSTEM VIEW";
      case TABLE -> "BASE TABLE";
      case VIEW -> "VIEW";
    };
  }

  public Rights rights() {
    return rights;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  public List<String> catalogs() {
    return Stream.concat(Stream.of(TableName.INTERNAL), snapshot.catalogs().keySet().stream())
        .filter(catalog -> rights.sees(catalog, null, null))
        .sorted()
        .toList();
  }

  /** By catalog. */
  public Map<String, List<String>> databases(@Nullable String catalog, Predicate<String> wanted) {
    Map<String, List<String>> found = new LinkedHashMap<>();
    forEach(catalog, name -> found.put(name, databasesOf(name, wanted)));
    return found;
  }

  /**
   * Finds tables and views.
   *
   * @param withColumns false spares loading each external table, and binding each view. A table
   *     that cannot be loaded has none, nor has the view of another engine
   */
  public List<ListedTable> tables(
      @Nullable String catalog,
      Predicate<String> databases,
      Predicate<String> tables,
      boolean withColumns) {
    List<ListedTable> found = new ArrayList<>();
    forEach(
        catalog,
        name -> {
          for (String database : databasesOf(name, databases)) {
            found.addAll(tablesOf(name, database, tables, withColumns).toList());
          }
        });
    return found;
  }

  private void forEach(@Nullable String catalog, Consumer<String> listing) {
    for (String name : catalogs()) {
      try {
        if (catalog == null || catalog.equals(name)) {
          listing.accept(name);
        }
      } catch (SteleException e) {
        if (catalog != null) {
          throw e;
        }
      }
    }
  }

  public List<String> databasesOf(String catalog, Predicate<String> wanted) {
    rights.requireSight(catalog, null, null);
    return (catalog.equals(TableName.INTERNAL)
            ? withInformationSchema(snapshot.databases().keySet())
            : open.catalog(catalog, snapshot).databases())
        .stream().filter(wanted.and(name -> rights.sees(catalog, name, null))).sorted().toList();
  }

  /** Fails with DATABASE_NOT_FOUND if there is no such database. */
  public Stream<ListedTable> tablesOf(
      String catalog, String database, Predicate<String> asked, boolean withColumns) {
    rights.requireSight(catalog, database, null);
    Predicate<String> wanted = asked.and(table -> rights.sees(catalog, database, table));
    if (TableName.isInformationSchema(database)) {
      return system.names().stream()
          .filter(wanted)
          .map(name -> system.descriptor(new TableName(catalog, database, name)))
          .map(table -> new ListedTable(table, Kind.SYSTEM_TABLE));
    }
    if (catalog.equals(TableName.INTERNAL)) {
      Database found = snapshot.database(database);
      return Stream.concat(
              found.tables().values().stream()
                  .map(TableState::descriptor)
                  .filter(table -> wanted.test(table.name().table()))
                  .map(table -> new ListedTable(table, Kind.TABLE)),
              found.views().values().stream()
                  .filter(view -> wanted.test(view.name().table()))
                  .map(view -> new ListedTable(describe(view, withColumns), Kind.VIEW)))
          .sorted(Comparator.comparing(listed -> listed.table().name().table()));
    }
    ExternalCatalog external = open.catalog(catalog, snapshot);
    return external.tables(database).stream()
        .filter(wanted)
        .sorted()
        .map(table -> new TableName(catalog, database, table))
        .map(
            name ->
                TableDescriptor.ofColumns(name, withColumns ? columns(external, name) : List.of()))
        .map(table -> new ListedTable(table, Kind.TABLE));
  }

  private TableDescriptor describe(ViewDescriptor view, boolean bound) {
    if (!view.inOwnSql()) {
      return TableDescriptor.ofColumns(view.name(), List.of());
    }
    ViewDefinition definition = ViewDefinition.of(view);
    List<ColumnDescriptor> columns;
    try {
      columns = bound ? viewColumns.apply(view.name()) : definition.columns();
    } catch (SteleException _) {
      columns = definition.columns();
    }
    return TableDescriptor.ofColumns(view.name(), columns).toBuilder()
        .comment(definition.comment())
        .build();
  }

  private static List<String> withInformationSchema(Collection<String> databases) {
    return Stream.concat(databases.stream(), Stream.of(TableName.INFORMATION_SCHEMA)).toList();
  }

  private static List<ColumnDescriptor> columns(ExternalCatalog catalog, TableName name) {
    try {
      return catalog
          .table(name.database(), name.table(), TableVersion.CURRENT)
          .map(table -> table.schema().columns())
          .orElse(List.of());
    } catch (SteleException _) {
      return List.of();
    }
  }
}
