package dev.stele.api.transaction;

import dev.stele.api.table.TableName;
import java.io.Serializable;

/** Names a transaction to any node, from any process that logs in as the user who began it. */
public record TransactionHandle(long id, String label, String database, String table)
    implements Serializable {
  public TableName tableName() {
    return TableName.internal(database, table);
  }
}
