package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.MaterializedView;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.CatalogCommand;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.plan.view.ViewDesign;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.sql.analyze.AnalyzedQuery;
import dev.stele.engine.sql.parse.Tokens;
import dev.stele.engine.sql.parse.ddl.Statement;
import dev.stele.engine.statement.definition.Names;
import dev.stele.engine.statement.definition.Occasion;
import dev.stele.engine.statement.definition.TableViews;
import dev.stele.engine.storage.compaction.Compactor;
import java.util.List;

/**
 * Runs CREATE MATERIALIZED VIEW and ADD ROLLUP. The view is defined first, so that every later load
 * writes it, and then the stored segments are written again. Thread-safe.
 */
record MaterializedViewCreation(Metadata metadata, StatementScopes scopes, Compactor compactor) {
  void run(Statement.CreateMaterializedView create, SessionState session, Occasion occasion) {
    Names.checked("materialized view", create.name());
    while (true) {
      Snapshot snapshot = metadata.snapshot();
      if (!(scopes.open(session, snapshot).analyze(create.query(), List.of())
          instanceof AnalyzedQuery query)) {
        throw new SteleException(ErrorCode.INVALID_STATEMENT, "AS must be followed by a query");
      }
      if (!query.premises().views().isEmpty()) {
        throw new SteleException(
            ErrorCode.INVALID_DEFINITION,
            "A materialized view reads a table, but '%s' is a view"
                .formatted(query.premises().views().getFirst().name()));
      }
      if (!query.premises().readings().isEmpty()) {
        throw new SteleException(
            ErrorCode.INVALID_DEFINITION,
            "A materialized view cannot depend on the time or the session, as now() and @@name do");
      }
      ViewDesign design = new ViewDesign(query.plan());
      scopes.rightsOf(session).require(Privilege.ALTER, design.table());
      TableDescriptor table = snapshot.table(design.table()).descriptor().withPartitions(List.of());
      if (create.ifNotExists() && table.findMaterializedView(create.name()).isPresent()) {
        return;
      }
      Tokens text = new Tokens(create.query());
      MaterializedView view = design.define(create.name(), text.text(0, text.end()), table);
      if (redefine(table, TableViews.add(table, view))) {
        build(table, view, session, occasion);
        return;
      }
    }
  }

  void run(Statement.AddRollup add, SessionState session, Occasion occasion) {
    TableDescriptor table = metadata.snapshot().table(session.resolve(add.table())).descriptor();
    String query = TableViews.rollupQuery(table, add.columns());
    run(new Statement.CreateMaterializedView(add.name(), false, query), session, occasion);
  }

  /** False if another statement changed the table first. */
  private boolean redefine(TableDescriptor before, TableDescriptor after) {
    try {
      metadata.submit(new CatalogCommand.RedefineTable(before, after, false));
      return true;
    } catch (SteleException e) {
      if (e.code() != ErrorCode.CONFLICT) {
        throw e;
      }
      metadata.sync();
      return false;
    }
  }

  /** The view exists by now and gives right answers, so a failure here is not the statement's. */
  private void build(
      TableDescriptor table, MaterializedView view, SessionState session, Occasion occasion) {
    try {
      compactor.buildViews(table.name());
      try (SnapshotLease lease = metadata.lease()) {
        TableSource built = scopes.open(session, lease.snapshot()).tables().table(table.name());
        if (built.view(view).filter(source -> source.coverage().failed() > 0).isPresent()) {
          occasion.warn(
              "The view's expressions fail for some rows, whose segments it therefore does not"
                  + " serve. Run its query to see the error.");
        }
      }
    } catch (SteleException e) {
      occasion.warn("The view is not fully built yet: " + e.getMessage());
    }
  }
}
