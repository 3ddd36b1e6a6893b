package dev.stele.engine.statement;

import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.metadata.CatalogCommand;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.NewPartition;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.util.ArrayList;
import java.util.List;

/** Runs the statements that change definitions or the session. */
final class Changes {
  private final Metadata metadata;
  private final SegmentStore store;

  Changes(Metadata metadata, SegmentStore store) {
    this.metadata = metadata;
    this.store = store;
  }

  Result.Count run(Statement.Change change, SessionState session) {
    List<String> warnings = new ArrayList<>();
    switch (change) {
      case Statement.CreateDatabase create -> createDatabase(create, warnings);
      case Statement.CreateTable create ->
          createTable(session.resolve(create.name()), create, warnings);
      case Statement.AddPartition add -> addPartition(session.resolve(add.table()), add, warnings);
      case Statement.DropDatabase drop -> {
        drop(new CatalogCommand.DropDatabase(drop.name(), drop.ifExists()));
        if (session.database().filter(drop.name()::equals).isPresent()) {
          session.setDatabase(null);
        }
      }
      case Statement.DropTable drop ->
          drop(new CatalogCommand.DropTable(session.resolve(drop.name()), drop.ifExists()));
      case Statement.DropPartition drop ->
          drop(
              new CatalogCommand.DropPartition(
                  session.resolve(drop.table()), drop.partition(), drop.ifExists()));
      case Statement.Use use ->
          session.setDatabase(metadata.snapshot().database(use.database()).name());
      case Statement.SetVariables set -> session.assign(set.assignments());
    }
    return new Result.Count(0, null, warnings);
  }

  private void createDatabase(Statement.CreateDatabase create, List<String> warnings) {
    String name = Names.checked("database", create.name());
    if (name.equalsIgnoreCase("information_schema")) {
      throw TableDefinition.invalid("The database name '" + name + "' is reserved");
    }
    TableProperties.check(create.properties(), warnings);
    metadata.submit(new CatalogCommand.CreateDatabase(name, create.ifNotExists()));
  }

  private void createTable(TableName name, Statement.CreateTable create, List<String> warnings) {
    Names.checked("table", name.table());
    TableDescriptor table = TableDefinition.describe(name, create.table());
    List<NewPartition> partitions =
        new PartitionDefinitions(table, warnings).all(create.table().partitions().partitions());
    TableProperties.check(create.table().properties(), warnings);
    metadata.submit(new CatalogCommand.CreateTable(table, partitions, create.ifNotExists()));
  }

  private void addPartition(TableName name, Statement.AddPartition add, List<String> warnings) {
    TableDescriptor table = metadata.snapshot().table(name).descriptor();
    NewPartition partition = new PartitionDefinitions(table, warnings).single(add.partition());
    metadata.submit(new CatalogCommand.AddPartition(name, table.id(), partition, add.ifNotExists()));
  }

  /** The files of a load that commits between the snapshot and the drop go at the next start. */
  private void drop(CatalogCommand command) {
    Snapshot before = metadata.snapshot();
    metadata.submit(command);
    store.reclaim(before, metadata.snapshot());
  }
}
