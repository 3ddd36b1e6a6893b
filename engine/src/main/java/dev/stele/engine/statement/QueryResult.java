package dev.stele.engine.statement;

import dev.stele.api.plan.Plan;
import dev.stele.engine.exec.Query;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.vector.BatchStream;
import java.util.List;

/** A planned query. It owns the lease. */
record QueryResult(List<ResultColumn> columns, Plan plan, SnapshotLease lease, Query query)
    implements Result.QueryRows {
  @Override
  public Snapshot snapshot() {
    return lease.snapshot();
  }

  @Override
  public List<Long> localTablets() {
    return query.localTablets();
  }

  @Override
  public BatchStream open() {
    return LeasedStream.open(lease, query::open);
  }

  @Override
  public BatchStream open(List<Long> tabletIds) {
    return LeasedStream.open(lease, () -> query.open(tabletIds));
  }

  @Override
  public void close() {
    lease.close();
  }
}
