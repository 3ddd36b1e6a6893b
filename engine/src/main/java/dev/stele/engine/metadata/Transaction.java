package dev.stele.engine.metadata;

import dev.stele.api.table.TableName;
import dev.stele.api.transaction.TransactionHandle;

/**
 * The identity of a load, or of a transaction with many writers.
 *
 * @param id never reused, on any node or after a restart
 */
public record Transaction(long id, String label, long databaseId, TableName table, long tableId) {
  /** A label, which is unique within its database. */
  public record Key(long databaseId, String label) {}

  public TransactionHandle handle() {
    return new TransactionHandle(id, label, table.database(), table.table());
  }

  public Key key() {
    return new Key(databaseId, label);
  }
}
