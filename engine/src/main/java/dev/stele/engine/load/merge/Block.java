package dev.stele.engine.load.merge;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Up to a batch of rows that take part in a merge. Not thread-safe. */
sealed interface Block {
  VectorSource column(ColumnDescriptor column);

  /** Records that a row has been replaced. */
  void end(int row);

  boolean isTombstone(int row);

  /** Whole columns, which may live in {@code scratch}. */
  default List<Vector> read(List<ColumnDescriptor> columns, Scratch scratch) {
    List<Vector> vectors = new ArrayList<>(columns.size());
    for (ColumnDescriptor column : columns) {
      vectors.add(column(column).read(scratch));
    }
    return vectors;
  }

  /** A block of a segment, each of whose pages is read once. */
  final class Stored implements Block {
    private final EditedSegment segment;
    private final int index;
    private final Map<Integer, VectorSource> pages = new HashMap<>();

    Stored(EditedSegment segment, int index) {
      this.segment = segment;
      this.index = index;
    }

    int size() {
      return segment.split().rowCount(index);
    }

    boolean wasDead(int row) {
      return segment.before().isDead(index * Batch.MAX_ROWS + row);
    }

    @Override
    public VectorSource column(ColumnDescriptor column) {
      return pages.computeIfAbsent(column.id(), id -> segment.split().column(id).page(index));
    }

    @Override
    public void end(int row) {
      segment.end(index * Batch.MAX_ROWS + row);
    }

    @Override
    public boolean isTombstone(int row) {
      return segment.before().tombstones().contains(index * Batch.MAX_ROWS + row);
    }
  }

  /**
   * Rows that the merge has made and not written.
   *
   * @param columns by id
   */
  record Computed(Map<Integer, Vector> columns) implements Block {
    @Override
    public VectorSource column(ColumnDescriptor column) {
      return Objects.requireNonNull(columns.get(column.id()));
    }

    @Override
    public void end(int row) {
      // They are stored nowhere, so nothing has to be deleted.
    }

    @Override
    public boolean isTombstone(int row) {
      return false;
    }
  }
}
