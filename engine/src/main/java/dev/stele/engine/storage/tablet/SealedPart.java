package dev.stele.engine.storage.tablet;

import dev.stele.api.table.MaterializedView;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.RowIds;
import dev.stele.engine.source.ColumnStatistics;
import dev.stele.engine.source.LiveSplit;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.source.ViewSource;
import dev.stele.engine.source.ZoneMap;
import java.util.List;
import java.util.Optional;

/**
 * A table without its unsealed rows, whose holder does not answer. Another node that takes part in
 * the query may still reach them, so it numbers rows as if it had them, and promises no bounds.
 */
record SealedPart(StoredTable sealed, RowIds ids) implements TableSource {
  @Override
  public TableDescriptor descriptor() {
    return sealed.descriptor();
  }

  @Override
  public long rowCount() {
    return sealed.rowCount();
  }

  @Override
  public ColumnStatistics statistics(int columnId) {
    ColumnStatistics known = sealed.statistics(columnId);
    return new ColumnStatistics(ZoneMap.ANY, known.nullCount(), known.distinctCount());
  }

  @Override
  public List<LiveSplit> splits(long tabletId) {
    return sealed.splits(tabletId);
  }

  @Override
  public long firstRowId(long tabletId) {
    return ids.first(tabletId);
  }

  @Override
  public Optional<ViewSource> view(MaterializedView view) {
    return sealed.view(view, this);
  }
}
