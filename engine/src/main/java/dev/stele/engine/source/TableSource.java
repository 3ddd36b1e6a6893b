package dev.stele.engine.source;

import dev.stele.api.table.TableDescriptor;
import java.util.List;

/** A table at one snapshot. Thread-safe, and cheap to ask again: every query calls all of it. */
public interface TableSource {
  TableDescriptor descriptor();

  long rowCount();

  ColumnStatistics statistics(int columnId);

  /** The rows of one tablet. */
  List<Split> splits(long tabletId);
}
