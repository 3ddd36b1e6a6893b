package dev.stele.engine.sql.analyze;

import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;

/** Finds the tables that a statement names, all in one snapshot. */
@FunctionalInterface
public interface TableLookup {
  /** Returns the table, or throws a SteleException that says which part of the name is unknown. */
  TableDescriptor table(TableName name);
}
