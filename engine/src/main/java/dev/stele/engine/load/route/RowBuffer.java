package dev.stele.engine.load.route;

import dev.stele.engine.storage.segment.UnsortedRows;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Routed rows that are written out together, as a segment for each tablet. Not thread-safe. */
final class RowBuffer {
  private static final int SEGMENT_ROWS = 1 << 20;

  /** Keeps a column of a segment well within one array. */
  private static final long SEGMENT_TEXT_BYTES = 256 << 20;

  /** For each row: the sort's arrays, and one column of each kind while it is encoded. */
  private static final int WORK_BYTES_PER_ROW = 64;

  private static final int WORK_BYTES_PER_KEY = 16;

  private final int workBytesPerRow;
  private final int writers;
  private final Map<Long, Tablet> tablets = new HashMap<>();
  private long retainedBytes;
  private long rowCount;
  private int mostRows;
  private long mostText;

  /** A buffer that up to this many threads will write out at once. */
  RowBuffer(int keyCount, int writers) {
    this.workBytesPerRow = WORK_BYTES_PER_ROW + keyCount * WORK_BYTES_PER_KEY;
    this.writers = writers;
  }

  void add(RoutedBatch batch, int size) {
    retainedBytes += batch.retainedBytes();
    rowCount += size;
    for (RoutedBatch.Slice slice : batch.slices()) {
      Tablet tablet = tablets.computeIfAbsent(slice.tabletId(), _ -> new Tablet());
      tablet.slices.add(slice);
      tablet.rowCount += slice.count();
      tablet.textBytes += batch.longestText() * slice.count() / size;
      mostRows = Math.max(mostRows, tablet.rowCount);
      mostText = Math.max(mostText, tablet.textBytes);
    }
  }

  long rowCount() {
    return rowCount;
  }

  /** Whether some tablet has a whole segment's worth. */
  boolean isFull() {
    return mostRows >= SEGMENT_ROWS || mostText >= SEGMENT_TEXT_BYTES;
  }

  /** The memory that the rows take, and that writing them will. */
  long neededBytes() {
    long work = (long) mostRows * workBytesPerRow + 2 * mostText;
    return retainedBytes + work * Math.min(writers, tablets.size());
  }

  /** The rows of each tablet, largest first, so that writers finish at about the same time. */
  List<UnsortedRows> segments() {
    List<UnsortedRows> segments = new ArrayList<>();
    tablets.forEach((id, tablet) -> segments.add(new UnsortedRows(id, tablet.rowCount, tablet.slices)));
    segments.sort(Comparator.comparingInt(UnsortedRows::rowCount).reversed());
    return segments;
  }

  private static final class Tablet {
    final List<RoutedBatch.Slice> slices = new ArrayList<>();
    int rowCount;
    long textBytes;
  }
}
