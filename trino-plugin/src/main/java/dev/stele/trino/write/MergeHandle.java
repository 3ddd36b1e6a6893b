package dev.stele.trino.write;

import dev.stele.trino.table.SteleTableHandle;
import io.trino.spi.connector.ConnectorMergeTableHandle;
import io.trino.spi.connector.ConnectorTableHandle;

/** A DELETE, UPDATE or MERGE of the rows that a table handle reads. */
public record MergeHandle(SteleTableHandle target, WriteHandle write)
    implements ConnectorMergeTableHandle {
  @Override
  public ConnectorTableHandle getTableHandle() {
    return target;
  }
}
