package dev.stele.trino.write;

import dev.stele.client.SteleClient;
import dev.stele.trino.table.SteleConnection;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMergeSink;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorPageSink;
import io.trino.spi.connector.ConnectorPageSinkId;
import io.trino.spi.connector.ConnectorPageSinkProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTransactionHandle;
import java.util.Optional;
import java.util.concurrent.Executor;

/** Makes the page sinks of a worker. */
public final class StelePageSinkProvider implements ConnectorPageSinkProvider {
  private final SteleConnection connection;
  private final Executor waiters;

  public StelePageSinkProvider(SteleConnection connection, Executor waiters) {
    this.connection = connection;
    this.waiters = waiters;
  }

  @Override
  public ConnectorPageSink createPageSink(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      ConnectorOutputTableHandle table,
      Optional<ConnectorTableCredentials> credentials,
      ConnectorPageSinkId id) {
    return sink((WriteHandle) table);
  }

  @Override
  public ConnectorPageSink createPageSink(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      ConnectorInsertTableHandle table,
      Optional<ConnectorTableCredentials> credentials,
      ConnectorPageSinkId id) {
    return sink((WriteHandle) table);
  }

  @Override
  public ConnectorMergeSink createMergeSink(
      ConnectorTransactionHandle transaction,
      ConnectorSession session,
      ConnectorMergeTableHandle merge,
      Optional<ConnectorTableCredentials> credentials,
      ConnectorPageSinkId id) {
    return sink(((MergeHandle) merge).write());
  }

  private StelePageSink sink(WriteHandle write) {
    return new StelePageSink(connection.call(SteleClient::transactions), write, waiters);
  }
}
