package dev.stele.engine.load.commit;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.engine.metadata.RowChange;
import dev.stele.engine.metadata.RowIds;
import dev.stele.engine.metadata.RowSet;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.vector.LongVector;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The rows of the snapshot at which a load began that it deletes or overwrites. Thread-safe. */
final class Displacement {
  private final TableState read;
  private final LoadOptions options;
  private final Map<SegmentRef, RoaringBitmap> deleted = new HashMap<>();
  private @Nullable RowIds rowIds;

  Displacement(TableState read, LoadOptions options) {
    this.read = read;
    this.options = options;
  }

  synchronized boolean isEmpty() {
    return !options.overwrites() && deleted.isEmpty();
  }

  synchronized void delete(LongVector ids) {
    if (rowIds == null) {
      rowIds = new RowIds(read);
    }
    long[] values = ids.values();
    for (int i = 0; i < ids.size(); ) {
      RowIds.Range range = rowIds.rangeOf(values[i]);
      RoaringBitmap rows = deleted.computeIfAbsent(range.segment(), _ -> new RoaringBitmap());
      for (; i < ids.size() && range.contains(values[i]); i++) {
        rows.add((int) (values[i] - range.first()));
      }
    }
  }

  synchronized long deletedRows() {
    return deleted.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
  }

  synchronized List<RowChange.Deletion> deletions() {
    return deleted.entrySet().stream()
        .map(entry -> new RowChange.Deletion(entry.getKey(), RowSet.of(entry.getValue().clone())))
        .toList();
  }

  /** The tablets that the load empties. Fails with CONFLICT if their rows have changed since. */
  Set<Long> overwritten(TableState now) {
    if (!options.overwrites()) {
      return Set.of();
    }
    List<Long> chosen = options.partitionIds();
    Set<Long> tabletIds = new LinkedHashSet<>();
    for (PartitionDescriptor partition : (chosen == null ? now : read).descriptor().partitions()) {
      if (chosen == null || chosen.contains(partition.id())) {
        tabletIds.addAll(partition.tabletIds());
      }
    }
    if (tabletIds.stream().anyMatch(id -> now.existing(id).rowsVersion() > read.version())) {
      throw new SteleException(
          ErrorCode.CONFLICT,
          "A commit to %s during the overwrite would have been lost. Nothing was changed."
              .formatted(now.descriptor().name()));
    }
    return tabletIds;
  }
}
