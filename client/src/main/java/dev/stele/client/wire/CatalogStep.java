package dev.stele.client.wire;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import org.jspecify.annotations.Nullable;

/** What a {@link Request.Catalog} asks for. Each change gets a {@link Reply.Done}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(CatalogStep.FindViews.class),
  @JsonSubTypes.Type(CatalogStep.ChangeView.class),
  @JsonSubTypes.Type(CatalogStep.MoveTable.class),
  @JsonSubTypes.Type(CatalogStep.RenameDatabase.class)
})
public sealed interface CatalogStep {
  /** Gets the {@link Reply.Views} with these names in any letter case; null matches every name. */
  record FindViews(@Nullable String database, @Nullable String name) implements CatalogStep {}

  /** Removes one view, and adds another. */
  record ChangeView(@Nullable ViewDescriptor removed, @Nullable ViewDescriptor added)
      implements CatalogStep {}

  /** Gives a table a name in any database. */
  record MoveTable(TableName name, TableName newName) implements CatalogStep {}

  /** Renames a database. */
  record RenameDatabase(String name, String newName) implements CatalogStep {}
}
