package dev.stele.engine.storage.tablet;

import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.source.ColumnStatistics;
import dev.stele.engine.source.Split;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.storage.segment.Segment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One version of one of Stele's own tables. Thread-safe. */
final class StoredTable implements TableSource {
  private final TableDescriptor descriptor;
  private final long version;
  private final Map<Long, StoredTablet> tablets = new HashMap<>();
  private final long rowCount;
  private final Map<Integer, ColumnStatistics> statistics = new ConcurrentHashMap<>();

  /** Shares open segments, and so their cached pages, with another version of the table. */
  StoredTable(TableState state, @Nullable StoredTable other, Function<SegmentRef, Segment> opener) {
    this.descriptor = state.descriptor();
    this.version = state.version();
    Map<Long, StoredTablet> known =
        other != null && other.descriptor.columns().equals(descriptor.columns())
            ? other.tablets
            : Map.of();
    StoredTablet empty = new StoredTablet();
    for (PartitionDescriptor partition : descriptor.partitions()) {
      for (Long id : partition.tabletIds()) {
        List<SegmentRef> refs = state.segments(id);
        if (!refs.isEmpty()) {
          tablets.put(id, known.getOrDefault(id, empty).with(refs, opener));
        }
      }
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
  public List<Split> splits(long tabletId) {
    StoredTablet tablet = tablets.get(tabletId);
    return tablet == null ? List.of() : tablet.splits();
  }

  long version() {
    return version;
  }

  void evict() {
    tablets.values().forEach(StoredTablet::evict);
  }

  private ColumnStatistics merge(int columnId) {
    ColumnSummary summary = ColumnSummary.EMPTY;
    for (StoredTablet tablet : tablets.values()) {
      summary = summary.plus(tablet.summary(columnId));
    }
    return summary.statistics(rowCount);
  }
}
