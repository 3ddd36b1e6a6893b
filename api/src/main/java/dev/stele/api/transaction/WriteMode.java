package dev.stele.api.transaction;

/** What the rows of a transaction mean. */
public enum WriteMode {
  /** Columns that are left out get their defaults. */
  WHOLE_ROWS,
  /** In a UNIQUE KEY table, columns that are left out keep their stored values. */
  PARTIAL_ROWS,
  /** In a UNIQUE KEY table, every row deletes its key. */
  KEYS_TO_DELETE
}
