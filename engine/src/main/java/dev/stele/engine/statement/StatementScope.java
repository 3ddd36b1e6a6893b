package dev.stele.engine.statement;

import dev.stele.api.expression.Literal;
import dev.stele.api.plan.Plan;
import dev.stele.engine.exec.Query;
import dev.stele.engine.exec.QueryRunner;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.settings.Settings;
import dev.stele.engine.source.TableSources;
import dev.stele.engine.sql.analyze.AnalyzedStatement;
import dev.stele.engine.sql.analyze.QueryAnalyzer;
import dev.stele.engine.sql.analyze.SessionFacts;
import java.util.List;

/**
 * What stays fixed while one statement runs: its snapshot, its settings and its session's facts.
 */
record StatementScope(
    Snapshot snapshot,
    TableSources tables,
    Settings settings,
    SessionFacts facts,
    QueryRunner queries) {

  QueryAnalyzer analyzer() {
    return new QueryAnalyzer(name -> snapshot.table(name).descriptor(), facts);
  }

  AnalyzedStatement analyze(String sql, List<Literal> parameters) {
    return analyzer().analyze(sql, parameters);
  }

  Query plan(Plan plan) {
    return queries.prepare(plan, snapshot, tables, settings.queryOptions());
  }
}
