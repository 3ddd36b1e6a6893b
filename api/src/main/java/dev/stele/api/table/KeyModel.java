package dev.stele.api.table;

/** What a table does with rows that have equal keys. */
public enum KeyModel {
  /** Keeps them all; the key only sets the sort order. */
  DUPLICATE
}
