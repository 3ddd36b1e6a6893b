package dev.stele.engine.exec.scan;

import dev.stele.api.plan.Scan;
import dev.stele.engine.source.LiveBlock;
import dev.stele.engine.source.Split;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Page;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** Makes the batch of a block. A page is fetched only if a filter or an operator asks for it. */
final class BlockBatches {
  private final List<Integer> columnIds;
  private final boolean[] filtered;

  /**
   * Batches of these columns.
   *
   * @param filtered for each of them, whether a predicate reads it
   */
  BlockBatches(List<Integer> columnIds, boolean[] filtered) {
    this.columnIds = columnIds;
    this.filtered = filtered;
  }

  /** Every stored row of a block, whose ids start at {@code firstRowId}. */
  Batch stored(Split split, int block, long firstRowId, Scratch scratch) {
    return of(split.rowCount(block), id -> split.column(id).page(block), firstRowId, scratch);
  }

  /** The live rows of a block, in pages of their own. They have no ids. */
  Batch packed(LiveBlock live, Scratch scratch) {
    return of(live.liveRows(), live::page, 0, scratch);
  }

  private Batch of(int size, IntFunction<Page> pages, long firstRowId, Scratch scratch) {
    List<VectorSource> sources = new ArrayList<>(filtered.length);
    for (int i = 0; i < filtered.length; i++) {
      int columnId = columnIds.get(i);
      if (columnId == Scan.ROW_ID) {
        sources.add(new Ids(firstRowId, size));
      } else {
        // Filters can work on a packed page, but only if they are handed the page itself.
        sources.add(filtered[i] ? pages.apply(columnId) : new LatePage(pages, columnId));
      }
    }
    return Batch.of(size, sources, scratch);
  }

  private record LatePage(IntFunction<Page> pages, int columnId) implements VectorSource {
    @Override
    public Vector read(Scratch scratch) {
      return pages.apply(columnId).read(scratch);
    }

    @Override
    public Vector gather(int[] rows, int count, Scratch scratch) {
      return pages.apply(columnId).gather(rows, count, scratch);
    }
  }

  private record Ids(long first, int size) implements VectorSource {
    @Override
    public Vector read(Scratch scratch) {
      return gather(Batch.allRows(), size, scratch);
    }

    @Override
    public Vector gather(int[] rows, int count, Scratch scratch) {
      long[] ids = scratch.longs();
      for (int i = 0; i < count; i++) {
        ids[i] = first + rows[i];
      }
      return new LongVector(count, ids, null, first, first + size - 1);
    }
  }
}
