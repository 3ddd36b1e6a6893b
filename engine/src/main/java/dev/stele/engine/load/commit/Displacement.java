package dev.stele.engine.load.commit;

import dev.stele.engine.metadata.Overwrite;
import dev.stele.engine.metadata.RowChange;
import dev.stele.engine.metadata.RowIds;
import dev.stele.engine.metadata.RowSet;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.vector.LongVector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The rows of the snapshot at which a load began that it deletes or overwrites. Thread-safe. */
final class Displacement {
  private final TableState read;
  private final @Nullable Overwrite overwrite;
  private final Map<SegmentRef, RoaringBitmap> deleted = new HashMap<>();
  private @Nullable RowIds rowIds;

  Displacement(TableState read, @Nullable Overwrite overwrite) {
    this.read = read;
    this.overwrite = overwrite;
  }

  synchronized boolean isEmpty() {
    return overwrite == null && deleted.isEmpty();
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
  List<Long> overwritten(TableState now) {
    return overwrite == null ? List.of() : overwrite.tabletsIn(now);
  }
}
