package dev.stele.engine.exec;

import dev.stele.api.plan.Plan;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.settings.QueryOptions;
import dev.stele.engine.source.TableSources;

/** Optimizes and runs the queries of one node. Thread-safe. */
public final class QueryRunner implements AutoCloseable {
  public QueryRunner(int threads, MemoryBudget memory) {}

  public Query prepare(Plan plan, TableSources tables, QueryOptions options) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}
}
