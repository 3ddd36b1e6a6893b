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
import org.jspecify.annotations.Nullable;

/** Up to a batch of rows that take part in a merge. Not thread-safe. */
sealed interface Block {
  VectorSource column(ColumnDescriptor column);

  /** Records that a row has been replaced. */
  void end(int row);

  /** Whole columns, which may live in {@code scratch}. */
  default List<Vector> read(List<ColumnDescriptor> columns, Scratch scratch) {
    List<Vector> vectors = new ArrayList<>(columns.size());
    for (ColumnDescriptor column : columns) {
      vectors.add(column(column).read(scratch));
    }
    return vectors;
  }

  /** A block of a segment. */
  final class Stored implements Block {
    private final EditedSegment segment;
    private final int index;
    private final @Nullable Map<Integer, VectorSource> pages;

    /** A block that holds no page, since a window may have thousands such. */
    Stored(EditedSegment segment, int index) {
      this(segment, index, null);
    }

    private Stored(EditedSegment segment, int index, @Nullable Map<Integer, VectorSource> pages) {
      this.segment = segment;
      this.index = index;
      this.pages = pages;
    }

    /** A block that keeps the pages it reads, for staged segments, which no cache serves. */
    static Stored keepingPages(EditedSegment segment, int index) {
      return new Stored(segment, index, new HashMap<>());
    }

    int size() {
      return segment.split().rowCount(index);
    }

    boolean wasDead(int row) {
      return segment.before().isDead(index * Batch.MAX_ROWS + row);
    }

    @Override
    public VectorSource column(ColumnDescriptor column) {
      return pages == null ? page(column.id()) : pages.computeIfAbsent(column.id(), this::page);
    }

    @Override
    public void end(int row) {
      segment.end(index * Batch.MAX_ROWS + row);
    }

    /** Records that a staged row deletes its key, which a later row of the load brings back. */
    void precede(int row) {
      segment.precede(index * Batch.MAX_ROWS + row);
    }

    /** Records that a stored row was deleted just before a row of the load replaces it. */
    void erase(int row) {
      segment.erase(index * Batch.MAX_ROWS + row);
    }

    /** Whether a stored row has no values to keep. */
    boolean isErased(int row) {
      return segment.isErased(index * Batch.MAX_ROWS + row);
    }

    private VectorSource page(int columnId) {
      return segment.split().column(columnId).page(index);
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
  }
}
