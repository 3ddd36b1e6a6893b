package dev.stele.engine.statement;

import dev.stele.api.plan.Plan;
import dev.stele.engine.exec.Query;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.vector.BatchStream;
import java.util.List;

/** A planned query. Holding it keeps its snapshot's files from being removed. */
record QueryResult(List<ResultColumn> columns, Plan plan, Snapshot snapshot, Query query)
    implements Result.QueryRows {
  @Override
  public List<Long> localTablets() {
    return query.localTablets();
  }

  @Override
  public BatchStream open() {
    return query.open();
  }

  @Override
  public BatchStream open(List<Long> tabletIds) {
    return query.open(tabletIds);
  }
}
