package dev.stele.engine.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import java.util.List;

/** A change to the definitions of databases and tables. */
@JsonSubTypes({
  @JsonSubTypes.Type(CatalogCommand.CreateDatabase.class),
  @JsonSubTypes.Type(CatalogCommand.DropDatabase.class),
  @JsonSubTypes.Type(CatalogCommand.CreateTable.class),
  @JsonSubTypes.Type(CatalogCommand.DropTable.class),
  @JsonSubTypes.Type(CatalogCommand.AddPartition.class),
  @JsonSubTypes.Type(CatalogCommand.DropPartition.class)
})
public sealed interface CatalogCommand extends Command {
  /** Adds an empty database. */
  record CreateDatabase(String name, boolean ifNotExists) implements CatalogCommand {}

  /** Removes a database and its tables. */
  record DropDatabase(String name, boolean ifExists) implements CatalogCommand {}

  /**
   * Adds an empty table.
   *
   * @param definition its id and its partitions are ignored
   */
  record CreateTable(TableDescriptor definition, List<NewPartition> partitions, boolean ifNotExists)
      implements CatalogCommand {}

  /** Removes a table. */
  record DropTable(TableName name, boolean ifExists) implements CatalogCommand {}

  /** Adds an empty partition to the table that has this name and id. */
  record AddPartition(TableName table, long tableId, NewPartition partition, boolean ifNotExists)
      implements CatalogCommand {}

  /** Removes a partition and its rows. */
  record DropPartition(TableName table, String partition, boolean ifExists) implements CatalogCommand {}
}
