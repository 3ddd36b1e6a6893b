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
sealed interface Replacement {
  SegmentRef ref();

  /** The new segment, given the state that its sources have reached in the meantime. */
  SegmentState state(Function<SegmentRef, SegmentState> current);

  /** The same bytes in another place, so every row keeps its position. */
  record Copied(SegmentRef ref, SegmentRef source) implements Replacement {
    @Override
    public SegmentState state(Function<SegmentRef, SegmentState> current) {
      SegmentState now = current.apply(source);
      return new SegmentState(ref, now.deleted(), now.tombstones());
    }
  }

  /** Rows of other segments, sorted together. */
  final class Merged implements Replacement {
    private final SegmentRef ref;
    private final List<StoredRows> pieces;

    /** For each row of the pieces in turn, its position in the new segment. */
    private final int[] positions;

    /** The new segment's row {@code i} is row {@code order[i]} of the pieces. */
    Merged(SegmentRef ref, List<StoredRows> pieces, int[] order) {
      this.ref = ref;
      this.pieces = pieces;
      this.positions = new int[order.length];
      for (int position = 0; position < order.length; position++) {
        positions[order[position]] = position;
      }
    }

    @Override
    public SegmentRef ref() {
      return ref;
    }

    @Override
    public SegmentState state(Function<SegmentRef, SegmentState> current) {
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
}
