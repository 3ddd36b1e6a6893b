package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableName;
import dev.stele.engine.cluster.Peers;
import dev.stele.engine.metadata.CatalogCommand;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.RecycleBin;
import dev.stele.engine.sql.parse.ddl.AccountStatement;
import dev.stele.engine.sql.parse.ddl.RoutineStatement;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.statement.definition.Names;
import dev.stele.engine.statement.definition.Occasion;
import dev.stele.engine.statement.definition.TableIndexes;
import dev.stele.engine.statement.definition.TableProperties;
import dev.stele.engine.storage.compaction.Compactor;
import java.time.Clock;
import java.util.List;
import java.util.Objects;

/** Runs the statements that change definitions, the cluster or the session. */
final class Changes {
  private final Metadata metadata;
  private final ClusterAlteration cluster;
  private final CatalogStatements catalogs;
  private final TableFromQuery fromQuery;
  private final ViewStatements views;
  private final Analyses analyses;
  private final MaterializedViewCreation materialized;
  private final RoutineStatements routines;
  private final Backups backups;
  private final Compactor compactor;
  private final Clock clock;

  Changes(
      Metadata metadata,
      Peers peers,
      StatementScopes scopes,
      Analyses analyses,
      TableFromQuery fromQuery,
      RoutineStatements routines,
      Backups backups,
      Compactor compactor,
      Clock clock) {
    this.metadata = metadata;
    this.cluster = new ClusterAlteration(metadata, peers);
    this.catalogs = new CatalogStatements(metadata, scopes.catalogs());
    this.views = new ViewStatements(metadata, scopes);
    this.analyses = analyses;
    this.fromQuery = fromQuery;
    this.materialized = new MaterializedViewCreation(metadata, scopes, compactor);
    this.routines = routines;
    this.backups = backups;
    this.compactor = compactor;
    this.clock = clock;
  }

  Result.Count run(Statement.Change change, SessionState session, Cancellation cancellation) {
    Occasion occasion = new Occasion(clock);
    TableCreation creation = new TableCreation(metadata, occasion);
    TableAlteration alteration = new TableAlteration(metadata, occasion);
    long rows = 0;
    switch (change) {
      case Statement.CreateDatabase create -> createDatabase(create, occasion);
      case Statement.DropDatabase(String name, boolean ifExists, boolean force) -> {
        metadata.submit(new CatalogCommand.DropDatabase(name, ifExists, occasion.disposal(force)));
        session.leave(TableName.INTERNAL, name);
      }
      case Statement.CreateTable create ->
          creation.create(session.resolve(create.name()), create.table(), create.ifNotExists());
      case Statement.CreateTableLike create ->
          creation.like(
              session.resolve(create.name()),
              session.resolve(create.source()),
              create.ifNotExists());
      case Statement.CreateTableAs create ->
          rows = fromQuery.run(create, session, occasion, cancellation);
      case Statement.StatisticsChange gather -> analyses.run(gather, session, cancellation);
      case Statement.ViewChange view -> views.run(view, session);
      case Statement.CreateMaterializedView create -> materialized.run(create, session, occasion);
      case Statement.AddRollup add -> materialized.run(add, session, occasion);
      case Statement.BuildIndex build -> {
        TableName table = session.resolve(build.table());
        var _ = TableIndexes.require(metadata.snapshot().table(table).descriptor(), build.index());
        compactor.buildIndexes(table, build.partitions());
      }
      case Statement.Compact compact ->
          compactor.compact(session.resolve(compact.table()), compact.partitions());
      case Statement.DropTable(Statement.Name name, boolean ifExists, boolean force) ->
          metadata.submit(
              new CatalogCommand.DropTable(
                  session.resolve(name), ifExists, occasion.disposal(force)));
      case Statement.TableChange alter -> alteration.run(session.resolve(alter.table()), alter);
      case Statement.RecoverDatabase(CatalogCommand.Wanted wanted) -> {
        Names.checkedDatabase(wanted.newName());
        metadata.submit(new CatalogCommand.RecoverDatabase(wanted));
      }
      case Statement.RecoverTable recover -> {
        Names.checked("table", recover.wanted().newName());
        metadata.submit(
            new CatalogCommand.RecoverTable(
                session.resolveDatabase(recover.database()), recover.wanted()));
      }
      case Statement.Backup backup -> rows = backups.run(backup, session, occasion, cancellation);
      case Statement.Erase erase -> erase(erase);
      case Statement.CatalogChange alter -> catalogs.run(alter, session);
      case Statement.Routine(RoutineStatement routine) ->
          routines.run(routine, session, cancellation);
      case Statement.AccountChange(AccountStatement account) ->
          new AccountStatements(metadata).run(account, session);
      case Statement.ClusterChange alter -> cluster.run(alter);
      case Statement.Use(String database) when TableName.isInformationSchema(database) ->
          session.enter(TableName.INTERNAL, TableName.INFORMATION_SCHEMA);
      case Statement.Use use ->
          session.enter(TableName.INTERNAL, metadata.snapshot().database(use.database()).name());
      case Statement.TransactionStep.BEGIN -> session.transaction().begin();
      case Statement.TransactionStep.COMMIT -> session.transaction().commit();
      case Statement.TransactionStep.ROLLBACK -> session.transaction().rollBack();
      case Statement.SetVariables set -> session.assign(set.assignments(), metadata.snapshot());
    }
    return new Result.Count(rows, null, occasion.warnings());
  }

  private void createDatabase(Statement.CreateDatabase create, Occasion occasion) {
    String name = Names.checkedDatabase(create.name());
    create.properties().keySet().forEach(key -> TableProperties.checkInert(key, occasion));
    metadata.submit(new CatalogCommand.CreateDatabase(name, create.ifNotExists()));
  }

  /** The id of a database or a table also stands for what was dropped from it. */
  private void erase(Statement.Erase erase) {
    List<RecycleBin.Receipt> items =
        RecycleListing.entries(metadata.snapshot())
            .filter(entry -> Objects.equals(entry.id(erase.kind()), erase.id()))
            .map(entry -> entry.item().receipt())
            .toList();
    if (items.isEmpty()) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT,
          "The recycle bin has nothing with that id. SHOW CATALOG RECYCLE BIN lists what it has.");
    }
    metadata.submit(new CatalogCommand.Erase(items));
  }
}
