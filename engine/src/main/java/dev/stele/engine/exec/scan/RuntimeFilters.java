package dev.stele.engine.exec.scan;

import dev.stele.engine.exec.schedule.Execution;
import dev.stele.engine.exec.schedule.PerWorker;
import dev.stele.engine.exec.schedule.Scope;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a query's joins leave runtime filters for its scans, by the ids that the plan gives them. A
 * filter made from one bucket's rows is seen only by the scans of that bucket.
 */
public final class RuntimeFilters {
  private final Map<Integer, RuntimeFilter> shared = new ConcurrentHashMap<>();
  private final PerWorker<Map<Integer, RuntimeFilter>> ofBucket;

  public RuntimeFilters(Execution execution) {
    this.ofBucket = execution.perWorker(_ -> new HashMap<>());
  }

  public void publish(Scope scope, int id, RuntimeFilter filter) {
    filtersOf(scope).put(id, filter);
  }

  public void withdraw(Scope scope, int id) {
    filtersOf(scope).remove(id);
  }

  /** Null if the join has not been built, as when a bucketed join lies above a shared one. */
  @Nullable RuntimeFilter find(Scope scope, int id) {
    RuntimeFilter filter = filtersOf(scope).get(id);
    return filter != null ? filter : shared.get(id);
  }

  private Map<Integer, RuntimeFilter> filtersOf(Scope scope) {
    return scope.isBucket() ? ofBucket.get(scope.caller()) : shared;
  }
}
