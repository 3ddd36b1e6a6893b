package dev.stele.engine.sql.analyze;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.table.ViewDescriptor;
import dev.stele.engine.source.external.TableReference;
import java.util.Optional;

/** Finds the tables that a statement names, all in one snapshot. */
@FunctionalInterface
public interface TableLookup {
  /** Returns the table, or throws a SteleException that says which part of the name is unknown. */
  TableDescriptor table(TableName name);

  /** Hears that the rows of a table or a view are to be read, and fails if they may not be. */
  default void requireReadable(TableName name) {}

  /** The view that has this name, if any. */
  default Optional<ViewDescriptor> view(TableName name) {
    return Optional.empty();
  }

  /**
   * As {@link #table}, for a table outside Stele. A plan scans it by the name in its descriptor.
   */
  default TableDescriptor external(TableReference reference) {
    throw new SteleException(ErrorCode.TABLE_NOT_FOUND, "Unknown table '" + reference + "'");
  }
}
