package dev.stele.trino.write;

import dev.stele.trino.define.DefiningMetadata;
import dev.stele.trino.table.SteleColumnHandle;
import dev.stele.trino.table.SteleConnection;
import dev.stele.trino.table.SteleTableHandle;
import io.airlift.slice.Slice;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorOutputMetadata;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableLayout;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.RetryMode;
import io.trino.spi.connector.RowChangeParadigm;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.WriterScalingOptions;
import io.trino.spi.statistics.ComputedStatistics;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The part of the connector's metadata that serves writes. Every retry mode is safe, since only the
 * attempts that Trino hands to the finish count.
 */
public abstract class WritingMetadata extends DefiningMetadata {
  private final Writes writes;

  protected WritingMetadata(SteleConnection connection) {
    super(connection);
    writes = new Writes(connection);
  }

  /** Lets go of all that the transaction still holds, whether it committed or not. */
  public final void close() {
    writes.close();
    snapshots.close();
  }

  @Override
  public void cleanupQuery(ConnectorSession session) {
    writes.abortAll();
    snapshots.release(session);
  }

  @Override
  public ConnectorOutputTableHandle beginCreateTable(
      ConnectorSession session,
      ConnectorTableMetadata table,
      Optional<ConnectorTableLayout> layout,
      RetryMode retryMode,
      boolean replace) {
    return writes.beginCreate(session, table, definitions.declarationForQuery(table), replace);
  }

  @Override
  public Optional<ConnectorOutputMetadata> finishCreateTable(
      ConnectorSession session,
      ConnectorOutputTableHandle write,
      Collection<Slice> fragments,
      Collection<ComputedStatistics> statistics) {
    writes.commit((WriteHandle) write, fragments);
    return Optional.empty();
  }

  @Override
  public boolean supportsMissingColumnsOnInsert() {
    return true;
  }

  @Override
  public ConnectorInsertTableHandle beginInsert(
      ConnectorSession session,
      ConnectorTableHandle table,
      List<ColumnHandle> columns,
      RetryMode retryMode) {
    return writes.beginInsert(session, descriptor(session, table), columns);
  }

  @Override
  public Optional<ConnectorOutputMetadata> finishInsert(
      ConnectorSession session,
      ConnectorInsertTableHandle write,
      List<ConnectorTableHandle> sources,
      Collection<Slice> fragments,
      Collection<ComputedStatistics> statistics) {
    writes.commit((WriteHandle) write, fragments);
    return Optional.empty();
  }

  @Override
  public RowChangeParadigm getRowChangeParadigm(
      ConnectorSession session, ConnectorTableHandle table) {
    return RowChangeParadigm.DELETE_ROW_AND_INSERT_ROW;
  }

  @Override
  public ColumnHandle getMergeRowIdColumnHandle(
      ConnectorSession session, ConnectorTableHandle table) {
    return SteleColumnHandle.ROW_ID;
  }

  @Override
  public ConnectorMergeTableHandle beginMerge(
      ConnectorSession session,
      ConnectorTableHandle table,
      Map<Integer, Collection<ColumnHandle>> updatedByCase,
      RetryMode retryMode) {
    List<ColumnHandle> updated =
        updatedByCase.values().stream().flatMap(Collection::stream).toList();
    WriteHandle write =
        writes.beginMerge(
            session, descriptor(session, table), snapshots.sequence(session), updated);
    return new MergeHandle((SteleTableHandle) table, write);
  }

  @Override
  public void finishMerge(
      ConnectorSession session,
      ConnectorMergeTableHandle merge,
      List<ConnectorTableHandle> sources,
      Collection<Slice> fragments,
      Collection<ComputedStatistics> statistics) {
    writes.commit(((MergeHandle) merge).write(), fragments);
  }

  @Override
  public WriterScalingOptions getNewTableWriterScalingOptions(
      ConnectorSession session, SchemaTableName name, Map<String, Object> properties) {
    return WriterScalingOptions.ENABLED;
  }

  @Override
  public WriterScalingOptions getInsertWriterScalingOptions(
      ConnectorSession session, ConnectorTableHandle table) {
    return WriterScalingOptions.ENABLED;
  }
}
