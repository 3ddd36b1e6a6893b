package dev.stele.engine.storage.tablet;

import dev.stele.api.error.SteleException;
import dev.stele.api.plan.Scan;
import dev.stele.api.table.MaterializedView;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.RowIds;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.TabletState;
import dev.stele.engine.source.ColumnStatistics;
import dev.stele.engine.source.LiveSplit;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.source.ViewSource;
import dev.stele.engine.source.ZoneMap;
import dev.stele.engine.storage.segment.SegmentSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One version of one of Stele's own tables. Thread-safe. */
final class StoredTable implements TableSource {

  private final TableDescriptor descriptor;
  private final TableState state;

  /** Those of its segments that come and go within one version. */
  private final List<SegmentRef> unsealed;

  private final Map<Long, StoredTablet> tablets = new HashMap<>();
  private final long rowCount;
  private final Map<Integer, ColumnStatistics> statistics = new ConcurrentHashMap<>();
  private final Map<String, ViewSource> views = new ConcurrentHashMap<>();

  /** By signature. Successive versions share the counters. */
  private final Map<String, LongAdder> viewScans = new HashMap<>();

  private volatile @Nullable RowIds rowIds;

  /** Shares open segments, and so their cached pages, with another version of the table. */
  StoredTable(
      TableState state,
      List<SegmentRef> unsealed,
      @Nullable StoredTable other,
      Function<SegmentState, StoredSplit> opener) {
    this.descriptor = state.descriptor();
    this.state = state;
    this.unsealed = unsealed;
    Map<Long, StoredTablet> known = other == null ? Map.of() : other.tabletsUnder(descriptor);
    for (PartitionDescriptor partition : descriptor.partitions()) {
      for (Long id : partition.tabletIds()) {
        TabletState tablet = state.tablet(id);
        if (!tablet.segments().isEmpty()) {
          tablets.put(id, known.getOrDefault(id, StoredTablet.EMPTY).at(tablet, opener));
        }
      }
    }
    for (MaterializedView view : descriptor.materializedViews()) {
      LongAdder scans = other == null ? null : other.viewScans.get(view.signature());
      viewScans.put(view.signature(), scans == null ? new LongAdder() : scans);
    }
    this.rowCount = tablets.values().stream().mapToLong(StoredTablet::rowCount).sum();
  }

  @Override
  public TableDescriptor descriptor() {
    return descriptor;
  }

  @Override
  public long rowCount() {
    return rowCount;
  }

  @Override
  public ColumnStatistics statistics(int columnId) {
    return statistics.computeIfAbsent(columnId, this::merge);
  }

  @Override
  public List<LiveSplit> splits(long tabletId) {
    StoredTablet tablet = tablets.get(tabletId);
    return tablet == null ? List.of() : Collections.unmodifiableList(tablet.splits());
  }

  @Override
  public long firstRowId(long tabletId) {
    RowIds ids = rowIds;
    if (ids == null) {
      ids = new RowIds(state);
      rowIds = ids;
    }
    return ids.first(tabletId);
  }

  @Override
  public Optional<ViewSource> view(MaterializedView view) {
    return Optional.ofNullable(viewScans.get(view.signature()))
        .map(
            scans ->
                views.computeIfAbsent(
                    view.signature(), _ -> new StoredView(this, tablets, view, scans)));
  }

  /** The view of these rows, with another source's bounds and row ids. */
  Optional<ViewSource> view(MaterializedView view, TableSource whole) {
    return Optional.ofNullable(viewScans.get(view.signature()))
        .map(scans -> new StoredView(whole, tablets, view, scans));
  }

  boolean is(TableState table, List<SegmentRef> itsUnsealed) {
    return version() == table.version() && unsealed.equals(itsUnsealed);
  }

  long version() {
    return state.version();
  }

  private Map<Long, StoredTablet> tabletsUnder(TableDescriptor version) {
    if (version.columns().equals(descriptor.columns())
        && version.indexes().equals(descriptor.indexes())
        && version.name().equals(descriptor.name())) {
      return tablets;
    }
    Map<Long, StoredTablet> altered = new HashMap<>();
    tablets.forEach((id, tablet) -> altered.put(id, tablet.under(version)));
    return altered;
  }

  private ColumnStatistics merge(int columnId) {
    if (columnId == Scan.ROW_ID) {
      return new ColumnStatistics(new ZoneMap(null, null, false, true), 0, rowCount);
    }
    ColumnSummary summary = ColumnSummary.EMPTY;
    long storedRows = 0;
    for (StoredTablet tablet : tablets.values()) {
      try {
        summary = summary.plus(tablet.summary(columnId));
      } catch (SteleException e) {
        if (!SegmentSource.blamesCopy(e)) {
          throw e;
        }
        // The query may not need this tablet. Trying the others could take a timeout for each.
        return new ColumnStatistics(ZoneMap.ANY, 0, rowCount);
      }
      storedRows += tablet.storedRows();
    }
    ColumnStatistics written = summary.statistics(storedRows, rowCount);
    return state
        .statistics()
        .of(descriptor.column(columnId))
        .map(analysis -> written.refinedBy(analysis, state.statistics(), rowCount))
        .orElse(written);
  }
}
