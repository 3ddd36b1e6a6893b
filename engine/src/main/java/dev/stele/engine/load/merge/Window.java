package dev.stele.engine.load.merge;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Rows of several blocks, numbered in the order in which they were added. A column is copied
 * together when it is first asked for, after which no more rows may be added. Not thread-safe.
 */
final class Window {
  private final Scratch scratch;
  private final List<Piece> pieces = new ArrayList<>();
  private final Map<Integer, Vector> columns = new HashMap<>();

  /** The number of each piece's first row. */
  private int[] offsets = new int[8];

  private int size;

  /** The rows of a block at {@code rows[from..to)}. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Piece(Block block, int[] rows, int from, int to) {}

  Window(Scratch scratch) {
    this.scratch = scratch;
  }

  int size() {
    return size;
  }

  /** Adds consecutive rows of a block. */
  void add(Block block, int from, int to) {
    add(block, Batch.allRows(), from, to);
  }

  /** Adds the rows of a block at {@code rows[from..to)}, which must stay unchanged. */
  void add(Block block, int[] rows, int from, int to) {
    if (from == to) {
      return;
    }
    if (pieces.size() == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * offsets.length);
    }
    offsets[pieces.size()] = size;
    pieces.add(new Piece(block, rows, from, to));
    size += to - from;
  }

  Vector column(ColumnDescriptor column) {
    return columns.computeIfAbsent(column.id(), _ -> concatenate(column));
  }

  List<Vector> columns(List<ColumnDescriptor> wanted) {
    return wanted.stream().map(this::column).toList();
  }

  /** Records that a row has been replaced. */
  void end(int row) {
    int piece = pieceOf(row);
    pieces.get(piece).block().end(rowInBlock(piece, row));
  }

  /** See {@link Block.Stored#precede}. */
  void precede(int row) {
    stored(row).precede(rowInBlock(pieceOf(row), row));
  }

  /** See {@link Block.Stored#erase}. */
  void erase(int row) {
    stored(row).erase(rowInBlock(pieceOf(row), row));
  }

  boolean isErased(int row) {
    return stored(row).isErased(rowInBlock(pieceOf(row), row));
  }

  /** Adds a row of another window. */
  void add(Window other, int row) {
    int piece = other.pieceOf(row);
    int position = other.rowInBlock(piece, row);
    add(other.pieces.get(piece).block(), position, position + 1);
  }

  /** Some of a row's values as an error shows them, such as {@code (id=7, city='Oslo')}. */
  String describe(int row, List<ColumnDescriptor> shown) {
    return shown.stream()
        .map(column -> column.name() + "=" + column(column).literal(row, column.type()))
        .collect(Collectors.joining(", ", "(", ")"));
  }

  /** The block of a row that was not computed. Only aggregates are, and they are never deleted. */
  private Block.Stored stored(int row) {
    return (Block.Stored) pieces.get(pieceOf(row)).block();
  }

  private int pieceOf(int row) {
    int found = Arrays.binarySearch(offsets, 0, pieces.size(), row);
    return found >= 0 ? found : -found - 2;
  }

  private int rowInBlock(int index, int row) {
    Piece piece = pieces.get(index);
    return piece.rows()[piece.from() + row - offsets[index]];
  }

  private Vector concatenate(ColumnDescriptor column) {
    VectorBuilder builder = VectorBuilder.of(column.type());
    builder.reserve(size);
    Scratch.Mark mark = scratch.mark();
    for (Piece piece : pieces) {
      int count = piece.to() - piece.from();
      int[] rows = scratch.ints();
      System.arraycopy(piece.rows(), piece.from(), rows, 0, count);
      builder.append(piece.block().column(column).gather(rows, count, scratch));
      scratch.release(mark);
    }
    return builder.build();
  }
}
