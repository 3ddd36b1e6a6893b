package dev.stele.trino.read;

import dev.stele.api.plan.Scan;
import dev.stele.api.table.TableDescriptor;
import dev.stele.trino.settings.ReadSettings;
import dev.stele.trino.table.Snapshots;
import dev.stele.trino.table.SteleColumnHandle;
import dev.stele.trino.table.SteleConnection;
import dev.stele.trino.table.SteleTableHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPartitioningHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTablePartitioning;
import io.trino.spi.connector.ConnectorTableProperties;
import java.util.List;
import java.util.Optional;

/**
 * Reads a table bucket by bucket, but only when Trino would otherwise shuffle it by the bucket
 * columns, since that ties each bucket's splits to one worker.
 */
public final class Buckets {
  private final SteleConnection connection;
  private final Snapshots snapshots;

  public Buckets(SteleConnection connection, Snapshots snapshots) {
    this.connection = connection;
    this.snapshots = snapshots;
  }

  public static ConnectorTableProperties properties(SteleTableHandle table) {
    Optional<ConnectorTablePartitioning> partitioning =
        table
            .bucketing()
            .map(
                used ->
                    new ConnectorTablePartitioning(
                        new BucketPartitioning(used.buckets()), List.copyOf(used.columns())));
    return new ConnectorTableProperties(
        table.constraint(), partitioning, Optional.empty(), List.of());
  }

  /** The handle as one whose splits keep equal values of these columns together, if they can. */
  public Optional<ConnectorTableHandle> apply(
      ConnectorSession session,
      SteleTableHandle table,
      Optional<ConnectorPartitioningHandle> required,
      List<ColumnHandle> columns) {
    Scan scan = table.plan().onlyScan().orElse(null);
    if (scan == null || table.bucketing().isPresent() || !ReadSettings.usesBuckets(session)) {
      return Optional.empty();
    }
    TableDescriptor descriptor = snapshots.descriptor(session, table);
    List<Integer> ids = descriptor.distribution().columnIds();
    if (ids.isEmpty() || !scan.columnIds().containsAll(ids)) {
      return Optional.empty();
    }
    List<SteleColumnHandle> hashed =
        ids.stream()
            .map(id -> SteleColumnHandle.of(scan.outputs().get(scan.columnIds().indexOf(id))))
            .toList();
    if (!columns.containsAll(hashed)) {
      return Optional.empty();
    }
    int buckets = sharedCount(table, descriptor);
    boolean fits =
        required.isEmpty()
            || (required.get().equals(new BucketPartitioning(buckets)) && columns.equals(hashed));
    return buckets > 1 && fits
        ? Optional.of(table.withBucketing(new SteleTableHandle.Bucketing(hashed, buckets)))
        : Optional.empty();
  }

  /** How many buckets each scanned partition has; 0 if they differ. */
  private int sharedCount(SteleTableHandle table, TableDescriptor descriptor) {
    List<Integer> counts =
        descriptor.partitions().stream()
            .map(partition -> partition.tabletIds().size())
            .distinct()
            .toList();
    return counts.size() == 1
        ? counts.getFirst()
        : connection
            .call(client -> client.snapshots().divide(table.snapshot(), table.plan(), 1, true))
            .buckets();
  }
}
