package dev.stele.engine.statement;

import dev.stele.api.expression.Literal;
import dev.stele.api.plan.Plan;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.engine.access.Rights;
import dev.stele.engine.exec.Query;
import dev.stele.engine.exec.QueryRunner;
import dev.stele.engine.exec.workload.QueryLabel;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.plan.Optimizer;
import dev.stele.engine.plan.physical.PhysicalPlan;
import dev.stele.engine.settings.Setting;
import dev.stele.engine.settings.Settings;
import dev.stele.engine.source.external.StatementTables;
import dev.stele.engine.source.external.TableReference;
import dev.stele.engine.source.external.TableVersion;
import dev.stele.engine.sql.analyze.AnalyzedStatement;
import dev.stele.engine.sql.analyze.QueryAnalyzer;
import dev.stele.engine.sql.analyze.SessionFacts;
import dev.stele.engine.sql.analyze.SnapshotLookup;
import dev.stele.engine.statement.catalog.CatalogBrowser;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * What stays fixed while one statement runs: its snapshot, its settings, and its session's facts
 * and rights.
 */
record StatementScope(
    Snapshot snapshot,
    StatementTables tables,
    QueryLabel label,
    SessionFacts facts,
    Rights rights,
    QueryRunner queries,
    StatementScopes scopes)
    implements SnapshotLookup {

  Settings settings() {
    return label.settings();
  }

  QueryAnalyzer analyzer() {
    return new QueryAnalyzer(this, facts, scopes.plans().trees(settings()));
  }

  @Override
  public TableDescriptor table(TableName name) {
    rights.requireSight(name);
    return SnapshotLookup.super.table(name);
  }

  @Override
  public Optional<ViewDescriptor> view(TableName name) {
    return SnapshotLookup.super.view(name).filter(_ -> rights.sees(name));
  }

  @Override
  public void requireReadable(TableName name) {
    rights.require(Privilege.SELECT, name);
  }

  @Override
  public TableDescriptor external(TableReference reference) {
    switch (reference) {
      case TableReference.Named named -> rights.requireSight(named.name());
      case TableReference.Called _ -> rights.requireAdmin("have the server read files");
    }
    if (reference instanceof TableReference.Named(TableName name, TableVersion version)
        && TableName.isInformationSchema(name.database())) {
      version.requireCurrent(name.toString());
      return tables
          .adopt(reference, () -> scopes.system().open(name, browser(), facts))
          .descriptor();
    }
    return tables.find(reference).descriptor();
  }

  /** To list a view, it opens no external catalog. */
  CatalogBrowser browser() {
    SnapshotLookup own = () -> snapshot;
    QueryAnalyzer ofOwnTables = new QueryAnalyzer(own, facts, scopes.plans().trees(settings()));
    return new CatalogBrowser(
        snapshot, rights, scopes.catalogs(), scopes.system(), ofOwnTables::columnsOf);
  }

  AnalyzedStatement analyze(String sql, List<Literal> parameters) {
    return analyzer().analyze(sql, parameters);
  }

  /** For a read by row ids, which must mean the same rows to every plan of the table. */
  Query planWithoutViews(Plan plan) {
    Settings off =
        settings()
            .with(
                List.of(Map.entry(Setting.ENABLE_MATERIALIZED_VIEWS.toString(), "false")),
                Setting.Reach.STATEMENT);
    return plan(plan, workers -> Optimizer.optimize(plan, tables, off.queryOptions(), workers));
  }

  Query plan(Plan plan) {
    return plan(plan, workers -> optimize(plan, workers));
  }

  /** The same, given a function that equals {@link #optimize} for this plan. */
  Query plan(Plan plan, IntFunction<PhysicalPlan> optimized) {
    return queries.prepare(plan, snapshot, label, optimized);
  }

  PhysicalPlan optimize(Plan plan, int workers) {
    return Optimizer.optimize(plan, tables, settings().queryOptions(), workers);
  }
}
