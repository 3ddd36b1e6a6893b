package dev.stele.engine.statement;

import dev.stele.api.plan.Plan;
import dev.stele.engine.exec.Query;
import dev.stele.engine.exec.ResumableScan;
import dev.stele.engine.exec.workload.QueryLabel;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.sql.analyze.ResultColumn;
import dev.stele.engine.vector.BatchStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A planned query. It owns the lease. */
record QueryResult(
    List<ResultColumn> columns,
    Plan plan,
    QueryLabel label,
    SnapshotLease lease,
    Query query,
    boolean readsOutside)
    implements Result.QueryRows {
  /** Takes a lease of its own on the scope's snapshot. */
  static QueryResult plan(
      List<ResultColumn> columns, Plan plan, StatementScope scope, SnapshotLease lease) {
    return of(columns, plan, scope.plan(plan), scope, lease);
  }

  static QueryResult plan(CachedPlan cached, StatementScope scope, SnapshotLease lease) {
    return of(cached.query().columns(), cached.query().plan(), cached.prepare(scope), scope, lease);
  }

  private static QueryResult of(
      List<ResultColumn> columns,
      Plan plan,
      Query query,
      StatementScope scope,
      SnapshotLease lease) {
    return new QueryResult(
        columns, plan, scope.label(), lease.share(), query, scope.tables().hasExternal());
  }

  @Override
  public String queryId() {
    return label.id();
  }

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
  public ResumableScan scan(long tabletId, long position) {
    return (sink, onStart) -> {
      try (SnapshotLease _ = lease.share()) {
        query.scan(List.of(tabletId), position, Long.MAX_VALUE).run(sink, onStart);
      }
    };
  }

  @Override
  public @Nullable PortableQuery portable() {
    return readsOutside
        ? null
        : new PortableQuery(label.id(), columns, plan, label.settings().ofStatement().asText());
  }

  @Override
  public void close() {
    lease.close();
  }
}
