package dev.stele.engine.storage.compaction;

import dev.stele.engine.metadata.RowSet;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.vector.Batch;
import java.util.List;
import java.util.function.Function;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** A segment that has been written, and that knows where each of its rows came from. */
final class Replacement {
  private final SegmentRef ref;
  private final List<StoredRows> pieces;

  /** For each row of the pieces in turn, its position in the new segment. */
  private final int[] positions;

  /** The new segment's row {@code i} is row {@code order[i]} of the pieces. */
  Replacement(SegmentRef ref, List<StoredRows> pieces, int[] order) {
    this.ref = ref;
    this.pieces = pieces;
    this.positions = new int[order.length];
    for (int position = 0; position < order.length; position++) {
      positions[order[position]] = position;
    }
  }

  SegmentRef ref() {
    return ref;
  }

  /** The new segment, given the state that its sources have reached in the meantime. */
  SegmentState state(Function<SegmentRef, SegmentState> current) {
    return new SegmentState(
        ref,
        remap(current.andThen(SegmentState::deleted)),
        remap(current.andThen(SegmentState::tombstones)));
  }

  private RowSet remap(Function<SegmentRef, RowSet> marked) {
    RoaringBitmap remapped = new RoaringBitmap();
    int offset = 0;
    for (StoredRows piece : pieces) {
      PeekableIntIterator rows = marked.apply(piece.source()).iterator();
      rows.advanceIfNeeded(piece.start());
      while (rows.hasNext() && rows.peekNext() < piece.start() + Batch.MAX_ROWS) {
        int index = piece.indexOf(rows.next());
        if (index >= 0) {
          remapped.add(positions[offset + index]);
        }
      }
      offset += piece.size();
    }
    return RowSet.of(remapped);
  }
}
