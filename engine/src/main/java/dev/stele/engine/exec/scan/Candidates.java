package dev.stele.engine.exec.scan;

import dev.stele.engine.vector.Batch;
import java.util.BitSet;
import org.roaringbitmap.BatchIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * The rows of a split that its indexes left.
 *
 * @param settled by position, the scan's predicates that hold for all of them and need no test
 */
record Candidates(RoaringBitmap rows, BitSet settled) {
  /** The first block from this one on that has a candidate, or else the greatest int. */
  int nextBlock(int block) {
    long row = rows.nextValue(block * Batch.MAX_ROWS);
    return row < 0 ? Integer.MAX_VALUE : (int) (row / Batch.MAX_ROWS);
  }

  int blockCount() {
    int count = 0;
    for (int block = nextBlock(0); block < Integer.MAX_VALUE; block = nextBlock(block + 1)) {
      count++;
    }
    return count;
  }

  /** The candidates in the batch of a whole block. */
  Batch select(Batch whole, int block) {
    int first = block * Batch.MAX_ROWS;
    if (rows.contains(first, (long) first + whole.size())) {
      return whole;
    }
    int[] selected = whole.scratch().ints();
    BatchIterator inBlock = rows.selectRange(first, (long) first + whole.size()).getBatchIterator();
    int count = inBlock.nextBatch(selected);
    for (int i = 0; i < count; i++) {
      selected[i] -= first;
    }
    return whole.filter(selected, count);
  }
}
