package dev.stele.engine.storage.index;

import dev.stele.api.type.DataType;
import dev.stele.engine.source.SplitIndex;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.RowComparator;
import dev.stele.engine.vector.RowSorter;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import java.io.IOException;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * Builds an {@link InvertedIndex} whose terms are whole values.
 *
 * @param ignoreAbove text with more bytes is left unlisted
 */
record ValueFormat(int ignoreAbove) implements IndexFormat {
  private static final int WORK_BYTES_PER_ROW = 44;
  private static final int NO_TERM = -1;

  @Override
  public String signature() {
    return "values ignore_above=" + ignoreAbove;
  }

  @Override
  public long workBytes(long rows, long textBytes) {
    return rows * WORK_BYTES_PER_ROW;
  }

  @Override
  public void write(Vector values, int[] order, IndexOutput output, Scratch scratch)
      throws IOException {
    int[] positions = RowSorter.ascending(List.of(values), order.length);
    RowComparator comparator = RowComparator.of(values, values);
    int[] termAt = new int[order.length];
    int terms = 0;
    // The front of the array is reused for one position of each distinct value.
    for (int position : positions) {
      if (values.isNull(position) || textBytes(values, position) > ignoreAbove) {
        termAt[position] = NO_TERM;
      } else {
        if (terms == 0 || comparator.compare(positions[terms - 1], position) != 0) {
          positions[terms++] = position;
        }
        termAt[position] = terms - 1;
      }
    }
    Occurrences occurrences = new Occurrences(order.length);
    RoaringBitmap nulls = new RoaringBitmap();
    RoaringBitmap unlisted = new RoaringBitmap();
    for (int row = 0; row < order.length; row++) {
      int term = termAt[order[row]];
      if (term != NO_TERM) {
        occurrences.add(term);
      } else {
        (values.isNull(order[row]) ? nulls : unlisted).add(row);
      }
      occurrences.endRow();
    }
    InvertedIndexWriter writer = new InvertedIndexWriter(values, nulls, unlisted, output, scratch);
    Occurrences.ByTerm rows = occurrences.invert(terms);
    for (int term = 0; term < terms; term++) {
      writer.add(positions[term], rows.rows(), rows.start(term), rows.end(term));
    }
    writer.finish();
  }

  @Override
  public SplitIndex open(IndexPages pages, DataType type, int rowCount) {
    return new InvertedIndex(pages, type, ignoreAbove);
  }

  private static int textBytes(Vector values, int row) {
    return switch (values) {
      case StringVector text -> text.lengths()[row];
      case DictionaryVector coded -> coded.dictionary().lengths()[coded.codes()[row]];
      default -> 0;
    };
  }
}
