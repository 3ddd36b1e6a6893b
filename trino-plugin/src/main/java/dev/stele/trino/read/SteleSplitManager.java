package dev.stele.trino.read;

import dev.stele.trino.table.SteleConnection;
import dev.stele.trino.table.SteleTableHandle;
import io.trino.spi.NodeManager;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitManager;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.Constraint;
import java.util.Set;
import java.util.concurrent.Executor;

/** Gives each scan its source of splits. */
public final class SteleSplitManager implements ConnectorSplitManager {
  /** With a few splits for each core, the cores finish together. */
  private static final int SPLITS_PER_CORE = 2;

  private final SteleConnection connection;
  private final NodeManager nodes;
  private final Executor executor;

  public SteleSplitManager(SteleConnection connection, NodeManager nodes, Executor executor) {
    this.connection = connection;
    this.nodes = nodes;
    this.executor = executor;
  }

  @Override
  public ConnectorSplitSource getSplits(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      ConnectorTableHandle table,
      Set<ColumnHandle> dynamicFilterColumns,
      Constraint constraint) {
    int cores =
        Math.max(1, nodes.getWorkerNodes().size()) * Runtime.getRuntime().availableProcessors();
    return new SteleSplitSource(
        connection, session, (SteleTableHandle) table, cores * SPLITS_PER_CORE, executor);
  }
}
