package dev.stele.trino.read;

import dev.stele.api.plan.Plan;
import dev.stele.api.scan.ScanLayout;
import dev.stele.api.scan.ScanPart;
import dev.stele.trino.settings.ReadSettings;
import dev.stele.trino.table.SteleConnection;
import dev.stele.trino.table.SteleTableHandle;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Has Stele prune and divide a plan, once its dynamic filters have come or been waited for. */
final class SteleSplitSource implements ConnectorSplitSource {
  /** More values than this hit nearly every bucket, and their range finds the partitions. */
  private static final int MOST_VALUES = 1_000;

  private final SteleConnection connection;
  private final SteleTableHandle table;
  private final int readers;
  private final Executor executor;
  private final boolean usesDynamicFilters;
  private final long waitMillis;
  private volatile @Nullable Queue<ScanPart> parts;
  private volatile Metrics metrics = Metrics.EMPTY;

  SteleSplitSource(
      SteleConnection connection,
      ConnectorSession session,
      SteleTableHandle table,
      int readers,
      Executor executor) {
    this.connection = connection;
    this.table = table;
    this.readers = readers;
    this.executor = executor;
    usesDynamicFilters = ReadSettings.usesDynamicFilters(session);
    waitMillis = usesDynamicFilters ? ReadSettings.dynamicFilterWaitMillis(session) : 0;
  }

  @Override
  public long getRequestedDynamicFilterWaitTimeoutMillis() {
    return waitMillis;
  }

  @Override
  public CompletableFuture<List<ConnectorSplit>> getNextBatch(
      int maxSize, DynamicFilterSnapshot snapshot) {
    TupleDomain<ColumnHandle> filter =
        usesDynamicFilters ? snapshot.currentPredicate() : TupleDomain.all();
    if (parts == null && (filter.isNone() || !table.isRowByRow())) {
      parts = new ArrayDeque<>(filter.isNone() ? List.of() : List.of(ScanPart.WHOLE));
    }
    Queue<ScanPart> known = parts;
    return known != null
        ? CompletableFuture.completedFuture(take(known, maxSize))
        : CompletableFuture.supplyAsync(() -> take(divide(filter), maxSize), executor);
  }

  @Override
  public boolean isFinished() {
    Queue<ScanPart> known = parts;
    return known != null && known.isEmpty();
  }

  @Override
  public Metrics getMetrics() {
    return metrics;
  }

  @Override
  public void close() {}

  private Queue<ScanPart> divide(TupleDomain<ColumnHandle> filter) {
    Plan plan = DynamicFilters.apply(table.plan(), filter, MOST_VALUES);
    boolean byBucket = table.bucketing().isPresent();
    ScanLayout layout =
        connection.call(
            client -> client.snapshots().divide(table.snapshot(), plan, readers, byBucket));
    long read = layout.parts().stream().flatMap(part -> part.tablets().stream()).distinct().count();
    metrics =
        new Metrics(
            Map.of(
                "tabletsRead", new LongCount(read),
                "tabletsSkipped", new LongCount(layout.skippedTablets())));
    Queue<ScanPart> divided = new ArrayDeque<>(layout.parts());
    parts = divided;
    return divided;
  }

  private static List<ConnectorSplit> take(Queue<ScanPart> parts, int most) {
    List<ConnectorSplit> splits = new ArrayList<>();
    while (splits.size() < most && !parts.isEmpty()) {
      splits.add(new SteleSplit(parts.remove()));
    }
    return splits;
  }
}
