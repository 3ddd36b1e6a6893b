package dev.stele.engine.statement;

import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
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
import dev.stele.engine.statement.definition.Occasion;
import dev.stele.engine.statement.definition.Restored;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Runs BACKUP, CHECK and RESTORE. A restore loads the rows anew, and so suits a cluster of any
 * shape. It fills drafts, which get their names only once all are full. Thread-safe.
 */
record Backups(Metadata metadata, Drafts drafts, StatementScopes scopes, Loader loader) {
  /** Returns how many rows the backup has. */
  long run(
      Statement.Backup statement,
      SessionState session,
      Occasion occasion,
      Cancellation cancellation) {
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
      restore(
          manifest,
          repository,
          Names.checkedDatabase(database),
          (table, draft) -> Restored.table(table, draft, statement.properties(), occasion),
          cancellation);
    }
    return manifest.rowCount();
  }

  private void restore(
      Manifest manifest,
      Repository repository,
      String database,
      BiFunction<TableDescriptor, TableName, CatalogCommand.CreateTable> creation,
      Cancellation cancellation) {
    metadata.submit(new CatalogCommand.CreateDatabase(database, true));
    requireFree(manifest, database);
    Map<TableName, String> names = new LinkedHashMap<>();
    try {
      for (Manifest.Table table : manifest.tables()) {
        TableName draft = drafts.begin(TableName.internal(database, table.name()));
        names.put(draft, table.name());
        try {
          metadata.submit(creation.apply(table.descriptor(), draft));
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
      metadata.submit(new CatalogCommand.ChangeView(null, Restored.view(view, database)));
    }
  }

  private void requireFree(Manifest manifest, String database) {
    Snapshot snapshot = metadata.snapshot();
    manifest.names().forEach(name -> snapshot.requireFree(TableName.internal(database, name)));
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
