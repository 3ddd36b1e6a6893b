package dev.stele.engine.load.merge;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.engine.vector.RowComparator;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads sorted segments side by side, a range of keys at a time, holding one block of each. The
 * rows of one key come segment after segment; only the last key of a range may go on in the next.
 */
final class SortedRuns {
  private final List<ColumnDescriptor> keyColumns;
  private final List<Cursor> cursors = new ArrayList<>();

  SortedRuns(List<EditedSegment> segments, List<ColumnDescriptor> keyColumns) {
    this.keyColumns = keyColumns;
    segments.forEach(segment -> cursors.add(new Cursor(segment)));
  }

  boolean hasNext() {
    return !cursors.isEmpty();
  }

  /**
   * Adds the rows up to the end of the block that ends first.
   *
   * @return how many segments they are from
   */
  int addNextTo(Window window) {
    int first = 0;
    for (int i = 1; i < cursors.size(); i++) {
      Cursor cursor = cursors.get(i);
      Cursor least = cursors.get(first);
      if (KeyOrder.of(cursor.keys, least.keys).compare(cursor.last(), least.last()) < 0) {
        first = i;
      }
    }
    Cursor limit = cursors.get(first);
    int segments = 0;
    for (int i = 0; i < cursors.size(); i++) {
      Cursor cursor = cursors.get(i);
      RowComparator order = KeyOrder.of(cursor.keys, limit.keys);
      // The limiting segment may have more rows of its last key, and later segments must wait.
      int end = KeyOrder.seek(order, cursor.row, cursor.last() + 1, limit.last(), i <= first);
      segments += end > cursor.row ? 1 : 0;
      window.add(cursor.block, cursor.row, end);
      cursor.row = end;
    }
    if (!limit.advance()) {
      cursors.remove(first);
    }
    return segments;
  }

  private final class Cursor {
    private final EditedSegment segment;
    private final Scratch scratch = new Scratch();
    private final Scratch.Mark empty = scratch.mark();
    private int index;
    Block.Stored block;
    List<Vector> keys;
    int row;

    Cursor(EditedSegment segment) {
      this.segment = segment;
      this.block = Block.Stored.keepingPages(segment, 0);
      this.keys = block.read(keyColumns, scratch);
    }

    int last() {
      return block.size() - 1;
    }

    /** Moves to the next block, if there is one. */
    boolean advance() {
      if (++index == segment.split().blockCount()) {
        return false;
      }
      scratch.release(empty);
      block = Block.Stored.keepingPages(segment, index);
      keys = block.read(keyColumns, scratch);
      row = 0;
      return true;
    }
  }
}
