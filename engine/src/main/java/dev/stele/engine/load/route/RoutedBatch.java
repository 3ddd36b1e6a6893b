package dev.stele.engine.load.route;

import dev.stele.engine.storage.encoding.TextDictionary;
import dev.stele.engine.storage.segment.UnsortedRows;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.DoubleVectorBuilder;
import dev.stele.engine.vector.Gather;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.IntegerVectorBuilder;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Page;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.StringVectorBuilder;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A compact copy of a batch, with the rows of each tablet next to each other. Buffering these
 * rather than a growing array per tablet and column takes a fraction of the memory, and no more for
 * a table with many tablets.
 */
final class RoutedBatch {
  private static final int ROWS_PER_DICTIONARY_ENTRY = 16;
  private static final int COLUMN_OVERHEAD = 160;
  private static final int SLICE_OVERHEAD = 40;

  private final int size;
  private final Page[] columns;
  private final List<Slice> slices = new ArrayList<>();
  private long retainedBytes;
  private long longestText;

  /** The rows of a batch that go to one tablet. */
  record Slice(long tabletId, RoutedBatch batch, int from, int count)
      implements UnsortedRows.Piece {
    @Override
    public Vector read(int position, Scratch scratch) {
      int[] rows = scratch.ints();
      System.arraycopy(Batch.allRows(), from, rows, 0, count);
      return batch.columns[position].gather(rows, count, scratch);
    }
  }

  /** Copies the rows at {@code order[0..size)}, which are in order of their tablets. */
  RoutedBatch(List<Vector> values, LongVector tablets, int[] order, int size, Scratch scratch) {
    this.size = size;
    long[] ids = Gather.longs(tablets.values(), order, size, scratch);
    for (int from = 0, to = 1; to <= size; to++) {
      if (to == size || ids[to] != ids[from]) {
        slices.add(new Slice(ids[from], this, from, to - from));
        retainedBytes += SLICE_OVERHEAD;
        from = to;
      }
    }
    columns = new Page[values.size()];
    for (int position = 0; position < columns.length; position++) {
      Vector column = values.get(position);
      Scratch.Mark mark = scratch.mark();
      columns[position] = Page.of(copy(column.gather(order, size, scratch), scratch));
      scratch.release(mark);
      retainedBytes += columns[position].retainedBytes() + COLUMN_OVERHEAD;
    }
  }

  int size() {
    return size;
  }

  List<Slice> slices() {
    return slices;
  }

  long retainedBytes() {
    return retainedBytes;
  }

  /** The bytes of text in the column that has most. */
  long longestText() {
    return longestText;
  }

  /** The values on arrays that {@link Page#of} may take over. */
  private Vector copy(Vector values, Scratch scratch) {
    boolean[] nulls = values.nulls() == null ? null : Arrays.copyOf(values.nulls(), size);
    return switch (values) {
      case LongVector longs -> LongVector.of(size, longs.values(), nulls);
      case Int128Vector _ -> copyWith(new IntegerVectorBuilder(), values);
      case DoubleVector _ -> copyWith(new DoubleVectorBuilder(), values);
      case StringVector _, DictionaryVector _ -> copyText(values, scratch).with(size, nulls);
    };
  }

  private static Vector copyWith(VectorBuilder builder, Vector values) {
    builder.append(values);
    return builder.build();
  }

  private Vector copyText(Vector values, Scratch scratch) {
    StringVector text = StringVector.flatten(values, scratch);
    int[] sourceLengths = text.lengths();
    long total = 0;
    for (int row = 0; row < size; row++) {
      total += sourceLengths[row];
    }
    longestText = Math.max(longestText, total);

    TextDictionary dictionary = new TextDictionary(size / ROWS_PER_DICTIONARY_ENTRY);
    int[] codes = scratch.ints();
    Arrays.fill(codes, 0, size, 0);
    if (dictionary.encode(values, codes, 0, scratch)) {
      retainedBytes += dictionary.entries().retainedBytes();
      return new DictionaryVector(size, codes, dictionary.entries(), null);
    }
    StringVectorBuilder builder = new StringVectorBuilder();
    builder.reserveBytes(total);
    return copyWith(builder, text);
  }
}
