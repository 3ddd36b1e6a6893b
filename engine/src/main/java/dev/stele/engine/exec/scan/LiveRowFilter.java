package dev.stele.engine.exec.scan;

import dev.stele.engine.expression.RowFilter;
import dev.stele.engine.source.LiveBlock;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorSource;
import java.util.List;

/**
 * Removes deleted rows, at any place in a chain of filters. It reads a last column that {@link
 * #mark} adds to a block's batch, which other filters select from as they do from any other.
 */
final class LiveRowFilter implements RowFilter {
  /** The batch of a whole block, with one more column: 1 in live rows, and 0 in the others. */
  static Batch mark(Batch block, LiveBlock live) {
    Flags flags = new Flags(live, block.size());
    return block.concat(Batch.of(block.size(), List.of(flags), block.scratch()));
  }

  @Override
  public int select(Batch batch, int[] out) {
    int last = batch.columnCount() - 1;
    if (batch.untouchedSource(last) instanceof Flags flags) {
      return flags.live().select(out);
    }
    long[] flags = ((LongVector) batch.column(last)).values();
    int kept = 0;
    for (int row = 0; row < batch.size(); row++) {
      out[kept] = row;
      kept += (int) flags[row];
    }
    return kept;
  }

  private record Flags(LiveBlock live, int size) implements VectorSource {
    @Override
    public Vector read(Scratch scratch) {
      return gather(Batch.allRows(), size, scratch);
    }

    @Override
    public Vector gather(int[] rows, int count, Scratch scratch) {
      long[] flags = scratch.longs();
      live.flag(rows, count, flags);
      return new LongVector(count, flags, null, 0, 1);
    }
  }
}
