package dev.stele.engine.load.route;

import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.storage.segment.SegmentTask;
import dev.stele.engine.storage.segment.UnsortedRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Routed rows that are written out together, as a segment for each tablet. Not thread-safe. */
final class RowBuffer {
  private final TableDescriptor table;
  private final int writers;
  private final Map<Long, Tablet> tablets = new HashMap<>();
  private final List<RoutedBatch> batches = new ArrayList<>();
  private long retainedBytes;
  private int mostRows;
  private long mostWork;

  /** A buffer that up to this many threads will write out at once. */
  RowBuffer(TableDescriptor table, int writers) {
    this.table = table;
    this.writers = writers;
  }

  void add(RoutedBatch batch) {
    batches.add(batch);
    retainedBytes += batch.retainedBytes();
    for (RoutedBatch.Slice slice : batch.slices()) {
      Tablet tablet = tablets.computeIfAbsent(slice.tabletId(), _ -> new Tablet());
      tablet.slices.add(slice);
      tablet.rowCount += slice.count();
      long text = batch.longestText() * slice.count() / batch.size();
      tablet.workBytes += SegmentTask.work(table, slice.count(), text);
      mostRows = Math.max(mostRows, tablet.rowCount);
      mostWork = Math.max(mostWork, tablet.workBytes);
    }
  }

  /** In the order in which they were added. */
  List<RoutedBatch> batches() {
    return batches;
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
