package dev.stele.engine.metadata;

import dev.stele.api.table.TableName;

/**
 * The identity of a load, or of a transaction with many writers.
 *
 * @param id never reused, on any node or after a restart
 */
public record Transaction(long id, String label, long databaseId, TableName table, long tableId) {
  /** A label, which is unique within its database. */
  public record Key(long databaseId, String label) {}

  public Key key() {
    return new Key(databaseId, label);
  }
}
