package dev.stele.engine.load.route;

import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.storage.file.SegmentFiles;
import dev.stele.engine.storage.segment.PageCache;
import dev.stele.engine.storage.segment.Segment;
import dev.stele.engine.storage.segment.UnsortedRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Joins small segments. A load with many tablets and little memory writes a few rows of every
 * tablet at a time; read back one tablet at a time, the same memory holds much larger segments.
 */
final class MergePlan {
  private static final int SMALL_SEGMENT_ROWS = 1 << 16;

  private final TableDescriptor table;
  private final SegmentFiles files;
  private final PageCache noCache = new PageCache(0);

  MergePlan(TableDescriptor table, SegmentFiles files) {
    this.table = table;
    this.files = files;
  }

  /** Whether the segments are small on average. */
  static boolean areSmall(List<SegmentTask.Done> segments) {
    long rows = segments.stream().mapToLong(segment -> segment.ref().rowCount()).sum();
    return rows < (long) segments.size() * SMALL_SEGMENT_ROWS;
  }

  /** Segments with the same rows, as large as this much memory for each allows. */
  List<SegmentTask> tasks(List<SegmentTask.Done> segments, long memory) {
    List<SegmentTask.Done> sorted =
        segments.stream().sorted(Comparator.comparingLong(done -> done.ref().tabletId())).toList();
    long mostWork = Math.min(memory, SegmentTask.FULL_WORK_BYTES);
    List<SegmentTask> tasks = new ArrayList<>();
    for (int next = 0; next < sorted.size(); ) {
      long tabletId = sorted.get(next).ref().tabletId();
      List<UnsortedRows.Piece> pieces = new ArrayList<>();
      int rows = 0;
      long work = 0;
      do {
        SegmentTask.Done segment = sorted.get(next++);
        addBlocks(segment.ref(), pieces);
        rows += (int) segment.ref().rowCount();
        work += segment.workBytes();
      } while (next < sorted.size()
          && sorted.get(next).ref().tabletId() == tabletId
          && rows < SegmentTask.FULL_ROWS
          && work + sorted.get(next).workBytes() <= mostWork);
      tasks.add(new SegmentTask(new UnsortedRows(tabletId, rows, pieces), work));
    }
    return tasks;
  }

  private void addBlocks(SegmentRef ref, List<UnsortedRows.Piece> pieces) {
    Segment segment = new Segment(table, ref, files, noCache);
    for (int next = 0; next < segment.blockCount(); next++) {
      int block = next;
      pieces.add(
          (position, scratch) ->
              segment.column(table.columns().get(position).id()).page(block).read(scratch));
    }
  }
}
