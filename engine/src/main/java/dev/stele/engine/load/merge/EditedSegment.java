package dev.stele.engine.load.merge;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.engine.metadata.RowSet;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.source.Split;
import dev.stele.engine.source.ZoneMap;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import java.util.Optional;
import org.roaringbitmap.RoaringBitmap;

/** A segment, staged or committed, and the rows that a merge ends in it. Not thread-safe. */
final class EditedSegment {
  private final SegmentState before;
  private final Split split;
  private final RoaringBitmap ended = new RoaringBitmap();
  private final RoaringBitmap preceding = new RoaringBitmap();
  private final RoaringBitmap erased = new RoaringBitmap();

  EditedSegment(SegmentState before, Split split) {
    this.before = before;
    this.split = split;
  }

  SegmentState before() {
    return before;
  }

  Split split() {
    return split;
  }

  void end(int row) {
    ended.add(row);
  }

  void precede(int row) {
    preceding.add(row);
  }

  void erase(int row) {
    erased.add(row);
  }

  boolean isErased(int row) {
    return erased.contains(row) || before.tombstones().contains(row);
  }

  /** The segment with no live rows but the deletes that precede a later row, if it has any. */
  Optional<SegmentState> precedingDeletes() {
    if (preceding.isEmpty()) {
      return Optional.empty();
    }
    RowSet others = RowSet.of(RoaringBitmap.flip(preceding, 0L, before.ref().rowCount()));
    return Optional.of(SegmentState.of(before.ref()).without(others));
  }

  /** The rows that the merge has ended. Call it once, when the merge is over. */
  RowSet ended() {
    return RowSet.of(ended);
  }

  /** Writes to {@code out} the rows of a block that were not dead before, and counts them. */
  int standingRows(int block, int[] out) {
    int size = split.rowCount(block);
    if (before.deadRows() == 0) {
      System.arraycopy(Batch.allRows(), 0, out, 0, size);
      return size;
    }
    int count = 0;
    for (int row = 0; row < size; row++) {
      out[count] = row;
      count += before.isDead(block * Batch.MAX_ROWS + row) ? 0 : 1;
    }
    return count;
  }

  /** Whether any row may have this delete sign set. */
  boolean mayHave(ColumnDescriptor deleteSign) {
    ZoneMap signs = split.column(deleteSign.id()).zoneMap();
    return signs.min() == null
        || signs.max() == null
        || signs.min().asLong() != 0
        || signs.max().asLong() != 0;
  }

  /** The segment in which the standing rows that have this delete sign set are tombstones. */
  SegmentState withTombstones(ColumnDescriptor deleteSign) {
    if (!mayHave(deleteSign)) {
      return before;
    }
    RoaringBitmap signed = new RoaringBitmap();
    Scratch scratch = new Scratch();
    int[] rows = scratch.ints();
    Scratch.Mark mark = scratch.mark();
    for (int block = 0; block < split.blockCount(); block++) {
      int count = standingRows(block, rows);
      LongVector signs = (LongVector) split.column(deleteSign.id()).page(block).read(scratch);
      for (int i = 0; i < count; i++) {
        if (signs.values()[rows[i]] != 0) {
          signed.add(block * Batch.MAX_ROWS + rows[i]);
        }
      }
      scratch.release(mark);
    }
    RowSet tombstones = RowSet.of(signed);
    return new SegmentState(before.ref(), before.deleted().plus(tombstones), tombstones);
  }
}
