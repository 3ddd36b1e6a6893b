package dev.stele.engine.load.route;

import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.storage.segment.SegmentWriter;
import dev.stele.engine.storage.segment.UnsortedRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Routed rows that are written out together, as a segment for each tablet. Not thread-safe. */
final class RowBuffer {
  /** For each row: the sort's arrays, and one column of each kind while it is encoded. */
  private static final int WORK_BYTES_PER_ROW = 64;

  private static final int WORK_BYTES_PER_KEY = 16;

  private final TableDescriptor table;
  private final int workBytesPerRow;
  private final int writers;
  private final Map<Long, Tablet> tablets = new HashMap<>();
  private long retainedBytes;
  private int mostRows;
  private long mostWork;

  /** A buffer that up to this many threads will write out at once. */
  RowBuffer(TableDescriptor table, int writers) {
    this.table = table;
    this.workBytesPerRow = WORK_BYTES_PER_ROW + table.keyCount() * WORK_BYTES_PER_KEY;
    this.writers = writers;
  }

  void add(RoutedBatch batch) {
    retainedBytes += batch.retainedBytes();
    long batchWork =
        2 * batch.longestText() + SegmentWriter.indexBytes(table, batch.size(), batch.longestText());
    for (RoutedBatch.Slice slice : batch.slices()) {
      Tablet tablet = tablets.computeIfAbsent(slice.tabletId(), _ -> new Tablet());
      tablet.slices.add(slice);
      tablet.rowCount += slice.count();
      tablet.workBytes += slice.count() * (workBytesPerRow + batchWork / batch.size());
      mostRows = Math.max(mostRows, tablet.rowCount);
      mostWork = Math.max(mostWork, tablet.workBytes);
    }
  }

  boolean isEmpty() {
    return tablets.isEmpty();
  }

  /** Whether some tablet has a whole segment's worth. */
  boolean isFull() {
    return mostRows >= SegmentTask.FULL_ROWS || mostWork >= SegmentTask.FULL_WORK_BYTES;
  }

  /** The memory that the rows take, and that writing them will. */
  long neededBytes() {
    return retainedBytes + mostWork * Math.min(writers, tablets.size());
  }

  /** A segment for each tablet. */
  List<SegmentTask> tasks() {
    List<SegmentTask> tasks = new ArrayList<>();
    tablets.forEach(
        (id, tablet) ->
            tasks.add(
                new SegmentTask(
                    new UnsortedRows(id, tablet.rowCount, tablet.slices), tablet.workBytes)));
    return tasks;
  }

  private static final class Tablet {
    final List<RoutedBatch.Slice> slices = new ArrayList<>();
    int rowCount;
    long workBytes;
  }
}
