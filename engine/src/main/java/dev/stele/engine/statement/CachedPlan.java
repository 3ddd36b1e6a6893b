package dev.stele.engine.statement;

import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Scan;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.exec.Query;
import dev.stele.engine.metadata.RoutineJobs;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.plan.physical.PhysicalPlan;
import dev.stele.engine.sql.analyze.AnalyzedQuery;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A bound query, and its latest physical plan. The optimizer draws on the data, as when it prunes
 * or proves that a column has no NULL, so that plan serves only the very versions of the tables
 * that it was made for. The choice of nodes is never kept. Thread-safe.
 */
final class CachedPlan {
  private static final int BYTES_PER_COLUMN = 256;
  private static final int BYTES_PER_TABLET = 128;

  private record Optimized(List<Long> versions, int workers, PhysicalPlan plan) {}

  private final AnalyzedQuery query;
  private final AtomicLong uses = new AtomicLong();
  private final AtomicLong optimizations = new AtomicLong();
  private volatile @Nullable Optimized latest;

  CachedPlan(AnalyzedQuery query) {
    this.query = query;
  }

  AnalyzedQuery query() {
    return query;
  }

  long uses() {
    return uses.get();
  }

  long optimizations() {
    return optimizations.get();
  }

  /** The query's premises must hold in the scope, whose settings must be the same at each call. */
  Query prepare(StatementScope scope) {
    uses.incrementAndGet();
    return scope.plan(query.plan(), workers -> optimized(scope, workers));
  }

  /** Lets go of the tables' old versions. The query's premises must hold in the snapshot. */
  void dropUnlessAt(Snapshot snapshot) {
    Optimized known = latest;
    if (known != null && !known.versions().equals(versions(snapshot))) {
      latest = null;
    }
  }

  /** Roughly the heap that both plans take, but for their constants. */
  long bytes() {
    return bytes(query.plan());
  }

  private PhysicalPlan optimized(StatementScope scope, int workers) {
    RoutineJobs jobs = scope.snapshot().jobs();
    if (query.premises().tables().stream().anyMatch(it -> !jobs.unsealed(it.id()).isEmpty())) {
      // Such rows come and go within one version.
      optimizations.incrementAndGet();
      return scope.optimize(query.plan(), workers);
    }
    List<Long> versions = versions(scope.snapshot());
    Optimized known = latest;
    if (known == null || known.workers() != workers || !known.versions().equals(versions)) {
      optimizations.incrementAndGet();
      known = new Optimized(versions, workers, scope.optimize(query.plan(), workers));
      latest = known;
    }
    return known.plan();
  }

  private List<Long> versions(Snapshot snapshot) {
    return query.premises().tables().stream()
        .map(table -> snapshot.table(table.name()).version())
        .toList();
  }

  private long bytes(Plan plan) {
    long bytes = (long) BYTES_PER_COLUMN * (plan.outputs().size() + 1);
    for (TableDescriptor table : query.premises().tables()) {
      if (plan instanceof Scan scan && scan.table().equals(table.name())) {
        bytes +=
            (long) BYTES_PER_TABLET * table.partitions().size() * table.distribution().buckets();
      }
    }
    return bytes + plan.inputs().stream().mapToLong(this::bytes).sum();
  }
}
