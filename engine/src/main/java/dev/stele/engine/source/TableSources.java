package dev.stele.engine.source;

import dev.stele.api.table.TableName;

/** The tables that one query sees, all at one snapshot. */
public interface TableSources {
  /** Fails with TABLE_NOT_FOUND or DATABASE_NOT_FOUND if there is no such table. */
  TableSource table(TableName name);
}
