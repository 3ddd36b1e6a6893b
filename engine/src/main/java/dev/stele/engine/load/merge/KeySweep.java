package dev.stele.engine.load.merge;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.RangeBound;
import dev.stele.engine.source.Split;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.RowComparator;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the rows, live or tombstones, that a tablet has for a batch of ascending keys. The key
 * index leads from one key's block to the next, so no other page is read. Not thread-safe.
 */
final class KeySweep {
  static final int NOT_FOUND = -1;

  /** With more keys than this for each block, unpacking its pages costs less than probing them. */
  private static final int MOST_PROBED_PER_BLOCK = 2;

  private final List<EditedSegment> segments;
  private final List<ColumnDescriptor> keyColumns;
  private final Scratch scratch = new Scratch();

  /** By key, its stored row's number in the window. */
  private final int[] matches = new int[Batch.MAX_ROWS];

  /** The keys that no segment so far has had, in order. */
  private final int[] sought = new int[Batch.MAX_ROWS];

  /** The rows that were found, each as its position in its block. */
  private final int[] found = new int[Batch.MAX_ROWS];

  private final int[] probed = new int[1];
  private List<Vector> keys = List.of();
  private int soughtCount;
  private int foundCount;

  /** A sweep of these segments, which come oldest first. */
  KeySweep(List<EditedSegment> segments, List<ColumnDescriptor> keyColumns) {
    // The newest go first: they are the smallest, and hold the keys that change most often.
    this.segments = segments.reversed();
    this.keyColumns = keyColumns;
  }

  /**
   * Adds the stored rows of distinct keys to a window, which is valid until the next call.
   *
   * @return for each key, its row in the window or {@link #NOT_FOUND}
   */
  int[] find(List<Vector> ascendingKeys, int count, Window window) {
    keys = ascendingKeys;
    Arrays.fill(matches, 0, count, NOT_FOUND);
    System.arraycopy(Batch.allRows(), 0, sought, 0, count);
    soughtCount = count;
    foundCount = 0;
    for (int i = 0; i < segments.size() && soughtCount > 0; i++) {
      sweep(segments.get(i), window);
      if (foundCount + soughtCount > count) {
        forgetFound();
      }
    }
    return matches;
  }

  private void forgetFound() {
    int kept = 0;
    for (int i = 0; i < soughtCount; i++) {
      sought[kept] = sought[i];
      kept += matches[sought[i]] == NOT_FOUND ? 1 : 0;
    }
    soughtCount = kept;
  }

  private void sweep(EditedSegment segment, Window window) {
    Split split = segment.split();
    int end = blocksOf(split, sought[soughtCount - 1]).to();
    boolean sparse = soughtCount <= (long) MOST_PROBED_PER_BLOCK * split.blockCount();
    int next = 0;
    for (int block = 0; next < soughtCount && block < end; block++) {
      block = firstBlock(segment, block, end, sought[next]);
      if (block < end) {
        next = join(new Block.Stored(segment, block), next, sparse, window);
      }
    }
  }

  private Split.BlockRange blocksOf(Split split, int key) {
    List<Literal> values = new ArrayList<>(keys.size());
    for (int i = 0; i < keys.size(); i++) {
      values.add(keys.get(i).literal(key, keyColumns.get(i).type()));
    }
    return split.blocksBetween(new RangeBound(values, false), new RangeBound(values, true));
  }

  /** The first block from {@code from} on that does not end below a key. */
  private int firstBlock(EditedSegment segment, int from, int end, int key) {
    Split.BlockRange range = blocksOf(segment.split(), key);
    int low = Math.max(from, range.from());
    // The index shortens long keys, and then cannot tell blocks apart that their pages can.
    int high = Math.min(end, range.to()) - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      Block.Stored block = new Block.Stored(segment, middle);
      if (probing(block).compare(block.size() - 1, key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Compares a block's rows with the keys, and unpacks only the rows that are compared. */
  private RowComparator probing(Block.Stored block) {
    List<VectorSource> pages = keyColumns.stream().map(block::column).toList();
    return (row, key) -> {
      probed[0] = row;
      Scratch.Mark mark = scratch.mark();
      int order = 0;
      for (int i = 0; order == 0 && i < pages.size(); i++) {
        order = KeyOrder.of(pages.get(i).gather(probed, 1, scratch), keys.get(i)).compare(0, key);
      }
      scratch.release(mark);
      return order;
    };
  }

  /** Looks for keys in a block, from {@code sought[first]} on, and returns the first beyond it. */
  private int join(Block.Stored block, int first, boolean sparse, Window window) {
    Scratch.Mark mark = scratch.mark();
    RowComparator order =
        sparse ? probing(block) : KeyOrder.of(block.read(keyColumns, scratch), keys);
    int size = block.size();
    int foundBefore = foundCount;
    int next = first;
    for (int row = 0; next < soughtCount; ) {
      int key = sought[next];
      if (order.compare(size - 1, key) < 0) {
        break;
      }
      row =
          sparse
              ? KeyOrder.bisect(order, row, size, key)
              : KeyOrder.seek(order, row, size, key, false);
      if (row == size) {
        break;
      }
      if (order.compare(row, key) != 0) {
        next++;
      } else if (block.wasDead(row)) {
        row++;
      } else {
        matches[key] = window.size() + foundCount - foundBefore;
        found[foundCount++] = row++;
        next++;
      }
    }
    window.add(block, found, foundBefore, foundCount);
    scratch.release(mark);
    return next;
  }
}
