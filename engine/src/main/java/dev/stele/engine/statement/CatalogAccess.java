package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.engine.access.Rights;
import dev.stele.engine.metadata.CatalogCommand;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.statement.definition.Names;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What connectors ask of the catalog without SQL. Thread-safe. */
public final class CatalogAccess {
  private final Metadata metadata;
  private final Rights rights;

  public CatalogAccess(Metadata metadata, Rights rights) {
    this.rights = rights;
    this.metadata = metadata;
  }

  /** The views with these names in any letter case; null matches every name. */
  public List<ViewDescriptor> views(@Nullable String database, @Nullable String name) {
    return metadata.snapshot().databases().values().stream()
        .filter(found -> matches(database, found.name()))
        .flatMap(found -> found.views().values().stream())
        .filter(view -> matches(name, view.name().table()) && rights.sees(view.name()))
        .toList();
  }

  /** Removes a view, which must still be as given, and adds another. */
  public void changeView(@Nullable ViewDescriptor removed, @Nullable ViewDescriptor added) {
    if (removed != null) {
      Snapshot.requireInternal(removed.name().catalog());
      boolean stays = added != null && added.name().equals(removed.name());
      rights.require(stays ? Privilege.ALTER : Privilege.DROP, removed.name());
    }
    if (added != null) {
      Snapshot.requireInternal(added.name().catalog());
      rights.require(Privilege.CREATE, added.name());
      Names.checked("view", added.name().table());
      if (added.inOwnSql()) {
        throw new SteleException(
            ErrorCode.INVALID_DEFINITION, "Only CREATE VIEW defines a view in Stele's own SQL");
      }
    }
    rights.noteChange(
        "A connector changes the view "
            + Stream.of(removed, added)
                .filter(Objects::nonNull)
                .map(ViewDescriptor::name)
                .distinct()
                .toList());
    metadata.submit(new CatalogCommand.ChangeView(removed, added));
  }

  public void moveTable(TableName name, TableName newName) {
    Snapshot.requireInternal(name.catalog());
    Snapshot.requireInternal(newName.catalog());
    Names.checked("table", name.table());
    Names.checked("table", newName.table());
    Requirements.checkMove(rights, name, newName);
    rights.noteChange("A connector moves the table " + name + " to " + newName);
    metadata.submit(new CatalogCommand.MoveTable(name, newName));
  }

  public void renameDatabase(String name, String newName) {
    rights.requireAdmin("rename a database");
    rights.noteChange("A connector renames the database " + name + " to " + newName);
    metadata.submit(new CatalogCommand.RenameDatabase(name, Names.checkedDatabase(newName)));
  }

  private static boolean matches(@Nullable String wanted, String name) {
    return wanted == null || wanted.toLowerCase(Locale.ROOT).equals(name.toLowerCase(Locale.ROOT));
  }
}
