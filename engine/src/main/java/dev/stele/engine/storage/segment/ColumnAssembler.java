package dev.stele.engine.storage.segment;

import dev.stele.api.type.DataType;
import dev.stele.engine.storage.encoding.TextDictionary;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.DoubleVectorBuilder;
import dev.stele.engine.vector.IntegerVectorBuilder;
import dev.stele.engine.vector.Nulls;
import dev.stele.engine.vector.RowSorter;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.StringVectorBuilder;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins the pieces of a column into one vector, which is valid until the next column is asked for.
 * Text with few distinct values gets a sorted dictionary of just those values.
 */
final class ColumnAssembler {
  private static final int MAX_DICTIONARY_ENTRIES = 60_000;

  /**
   * Past a batch's worth of entries, a dictionary is given up unless this share of values repeat.
   */
  private static final double LEAST_REPEATS = 0.05;

  private final Scratch scratch;
  private final VectorBuilder integers = new IntegerVectorBuilder();
  private final VectorBuilder doubles = new DoubleVectorBuilder();
  private final VectorBuilder strings = new StringVectorBuilder();
  private int[] codes = new int[0];

  ColumnAssembler(Scratch scratch) {
    this.scratch = scratch;
  }

  Vector assemble(UnsortedRows rows, int position, DataType type) {
    if (type.kind().isByteString()) {
      Vector coded = withDictionary(rows, position);
      return coded != null ? coded : concatenate(rows, position, strings);
    }
    return concatenate(rows, position, type.kind().isFloatingPoint() ? doubles : integers);
  }

  private Vector concatenate(UnsortedRows rows, int position, VectorBuilder builder) {
    builder.clear();
    builder.reserve(rows.rowCount());
    Scratch.Mark mark = scratch.mark();
    for (UnsortedRows.Piece piece : rows.pieces()) {
      builder.append(piece.read(position, scratch));
      scratch.release(mark);
    }
    return builder.build();
  }

  private @Nullable Vector withDictionary(UnsortedRows rows, int position) {
    int size = rows.rowCount();
    if (codes.length < size) {
      codes = new int[size];
    }
    TextDictionary dictionary = new TextDictionary(Math.min(MAX_DICTIONARY_ENTRIES, size / 2));
    boolean[] nulls = null;
    Scratch.Mark mark = scratch.mark();
    int at = 0;
    int values = 0;
    for (UnsortedRows.Piece piece : rows.pieces()) {
      Vector text = piece.read(position, scratch);
      if (text.nulls() != null) {
        nulls = nulls == null ? new boolean[size] : nulls;
        System.arraycopy(text.nulls(), 0, nulls, at, text.size());
        Arrays.fill(codes, at, at + text.size(), 0);
      }
      boolean fits = dictionary.encode(text, codes, at, scratch);
      values +=
          text.nulls() == null
              ? text.size()
              : Nulls.removeFrom(Batch.allRows(), text.size(), text.nulls(), scratch.ints());
      scratch.release(mark);
      if (!fits || dictionary.size() > Math.max(Batch.MAX_ROWS, values * (1 - LEAST_REPEATS))) {
        return null;
      }
      at += text.size();
    }
    return new DictionaryVector(size, codes, sort(dictionary.entries(), size), nulls);
  }

  /** Returns the entries in order, and renumbers the codes to match. */
  private StringVector sort(StringVector entries, int size) {
    int[] order = RowSorter.ascending(List.of(entries), entries.size());
    int[] ranks = new int[order.length];
    for (int rank = 0; rank < order.length; rank++) {
      ranks[order[rank]] = rank;
    }
    for (int row = 0; row < size; row++) {
      codes[row] = ranks[codes[row]];
    }
    StringVectorBuilder sorted = new StringVectorBuilder();
    sorted.append(entries, order, 0, order.length);
    return sorted.build();
  }
}
