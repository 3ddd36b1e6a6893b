package dev.stele.api.table;

/** What a table does with rows that have equal keys. */
public enum KeyModel {
  /** Keeps them all; the key only sets the sort order. */
  DUPLICATE,
  /** Keeps one row, in which each value column is combined by its {@link Aggregation}. */
  AGGREGATE,
  /** Keeps the last, or the one that is greatest in the sequence column. */
  UNIQUE
}
