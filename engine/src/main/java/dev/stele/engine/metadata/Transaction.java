package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableName;

/**
 * The identity of a load.
 *
 * @param id never reused, even after a restart
 */
public record Transaction(long id, String label, long databaseId, TableName table, long tableId) {
  /** A label, which is unique within its database. */
  record Key(long databaseId, String label) {}

  Key key() {
    return new Key(databaseId, label);
  }

  /** The error for another transaction that wants this one's label. */
  SteleException refuse(Transaction other, LabelState state) {
    if (other.tableId == tableId) {
      return new LabelExistsException(label, id, state);
    }
    String owner = table.equals(other.table) ? "an earlier table named " : "table ";
    return new SteleException(
        ErrorCode.LABEL_MISMATCH,
        "Label [%s] belongs to a load into %s%s, so nothing was loaded into %s. Use another label."
            .formatted(label, owner, table, other.table));
  }
}
