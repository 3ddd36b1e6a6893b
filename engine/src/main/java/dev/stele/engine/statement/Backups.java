package dev.stele.engine.statement;

import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.Placement;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.backup.Manifest;
import dev.stele.engine.backup.Repository;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.commit.LoadOptions;
import dev.stele.engine.load.commit.Loader;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.metadata.CatalogCommand;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.statement.definition.Names;
import dev.stele.engine.statement.definition.PartitionDefinitions;
import dev.stele.engine.statement.definition.ReplicaProperties;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;

/**
 * Runs BACKUP, CHECK and RESTORE. A restore loads the rows anew, and so suits a cluster of any
 * shape. It fills drafts, which get their names only once all are full. Thread-safe.
 */
record Backups(Metadata metadata, Drafts drafts, StatementScopes scopes, Loader loader) {
  /** Returns how many rows the backup has. */
  long run(Statement.Backup statement, SessionState session, Cancellation cancellation) {
    Repository repository =
        new Repository(
            scopes.catalogs().lakes().folder(statement.location(), statement.properties()),
            cancellation::check);
    String name = statement.snapshot().table();
    if (statement.verb() == Statement.Backup.Verb.BACKUP) {
      String database = session.resolveDatabase(statement.snapshot().database());
      try (SnapshotLease lease = metadata.lease()) {
        Manifest manifest = Manifest.of(lease.snapshot(), database, statement.tables());
        repository.add(name, manifest, scopes.store());
        return manifest.rowCount();
      }
    }
    Manifest manifest = repository.find(name).only(statement.tables());
    if (statement.verb() == Statement.Backup.Verb.CHECK) {
      repository.check(manifest);
    } else {
      String database = session.resolveDatabase(statement.snapshot().database());
      OptionalInt replicas = ReplicaProperties.count(statement.properties(), ReplicaProperties.OWN);
      restore(manifest, repository, Names.checkedDatabase(database), replicas, cancellation);
    }
    return manifest.rowCount();
  }

  private void restore(
      Manifest manifest,
      Repository repository,
      String database,
      OptionalInt replicas,
      Cancellation cancellation) {
    metadata.submit(new CatalogCommand.CreateDatabase(database, true));
    requireFree(manifest, database);
    Map<TableName, String> names = new LinkedHashMap<>();
    try {
      for (Manifest.Table table : manifest.tables()) {
        TableName draft = drafts.begin(TableName.internal(database, table.name()));
        names.put(draft, table.name());
        try {
          create(draft, table.descriptor(), replicas);
          fill(draft, table, repository, cancellation);
        } catch (SteleException e) {
          throw new SteleException(
              e.code(), e.getMessage().replace(draft.table(), table.name()), e);
        }
      }
      requireFree(manifest, database);
      names.forEach((draft, name) -> metadata.submit(new CatalogCommand.RenameTable(draft, name)));
    } finally {
      names.keySet().forEach(drafts::end);
    }
    for (ViewDescriptor view : manifest.views()) {
      TableName name = TableName.internal(database, view.name().table());
      metadata.submit(new CatalogCommand.ChangeView(null, view.withName(name)));
    }
  }

  private void requireFree(Manifest manifest, String database) {
    Snapshot snapshot = metadata.snapshot();
    manifest.names().forEach(name -> snapshot.requireFree(TableName.internal(database, name)));
  }

  private void create(TableName draft, TableDescriptor stored, OptionalInt replicas) {
    UnaryOperator<Placement> placed = its -> its.withReplicas(replicas.orElse(its.replicas()));
    TableDescriptor table =
        stored.toBuilder()
            .name(draft)
            .placement(placed.apply(stored.placement()))
            .partitions(
                stored.partitions().stream()
                    .map(each -> each.withPlacement(placed.apply(each.placement())))
                    .toList())
            .build();
    metadata.submit(
        new CatalogCommand.CreateTable(
            table.withPartitions(List.of()),
            PartitionDefinitions.like(table, draft.table()),
            false));
  }

  private void fill(
      TableName draft, Manifest.Table table, Repository repository, Cancellation cancellation) {
    List<ColumnDescriptor> columns = table.descriptor().columns();
    List<DataType> types = columns.stream().map(ColumnDescriptor::type).toList();
    LoadOptions options =
        LoadOptions.DEFAULT.withColumns(columns.stream().map(ColumnDescriptor::name).toList());
    try (Load load = loader.begin(metadata.snapshot(), draft, options, cancellation)) {
      try (MemoryReservation memory = load.newReservation()) {
        repository.readRows(table, memory, rows -> load.append(rows, types, _ -> "a stored row"));
      }
      load.commit();
    }
  }
}
