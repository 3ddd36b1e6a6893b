package dev.stele.trino.write;

import dev.stele.api.error.SteleException;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.client.arrow.Column;
import dev.stele.trino.table.SteleErrors;
import io.trino.spi.connector.ConnectorInsertTableHandle;
import io.trino.spi.connector.ConnectorOutputTableHandle;
import java.util.List;
import java.util.function.Supplier;

/**
 * A statement's transaction, as its page sinks need it.
 *
 * @param table the name that users know, which is not the transaction's while it creates the table
 * @param columns those of the pages
 */
public record WriteHandle(TransactionHandle transaction, String table, List<Column> columns)
    implements ConnectorInsertTableHandle, ConnectorOutputTableHandle {

  /** Takes a step of the write, and turns its failures into Trino's. */
  <T> T call(Supplier<T> step) {
    try {
      return step.get();
    } catch (SteleException e) {
      String message = e.getMessage().replace(transaction.table(), table);
      throw SteleErrors.translate(new SteleException(e.code(), message, e));
    }
  }

  @Override
  public String toString() {
    return transaction.database() + "." + table;
  }
}
