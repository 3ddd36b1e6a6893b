package dev.stele.engine.load.route;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.IntegerVectorBuilder;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.RowSorter;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import java.util.List;

/**
 * Collects batches that have only a few rows for each tablet, to group them by tablet together.
 * Every slice costs several cache misses per column when it is written, so slices must be long. Not
 * thread-safe.
 */
final class Staging {
  private static final int MIN_AVERAGE_SLICE = 100;
  private static final int MAX_ROWS = 1 << 16;

  private final List<VectorBuilder> columns;
  private final VectorBuilder tablets = new IntegerVectorBuilder();
  private final Scratch scratch = new Scratch();

  Staging(List<ColumnDescriptor> schema) {
    this.columns = schema.stream().map(column -> VectorBuilder.of(column.type())).toList();
  }

  /** Whether a batch should come here, given its tablets and the order that groups them. */
  static boolean suits(LongVector tablets, int[] order) {
    long[] ids = tablets.values();
    int slices = 1;
    for (int i = 1; i < order.length; i++) {
      slices += ids[order[i]] == ids[order[i - 1]] ? 0 : 1;
    }
    return order.length < slices * MIN_AVERAGE_SLICE;
  }

  void add(List<Vector> values, LongVector tabletIds) {
    for (int position = 0; position < columns.size(); position++) {
      columns.get(position).append(values.get(position));
    }
    tablets.append(tabletIds);
  }

  void add(Staging other) {
    add(
        other.columns.stream().map(VectorBuilder::build).toList(),
        (LongVector) other.tablets.build());
  }

  int rowCount() {
    return tablets.size();
  }

  boolean isEmpty() {
    return tablets.size() == 0;
  }

  boolean isFull() {
    return tablets.size() > MAX_ROWS - Batch.MAX_ROWS;
  }

  long retainedBytes() {
    return tablets.retainedBytes() + columns.stream().mapToLong(VectorBuilder::retainedBytes).sum();
  }

  /** Moves the rows to a buffer, and keeps the arrays for the next ones. */
  void drainTo(RowBuffer buffer) {
    List<Vector> values = columns.stream().map(VectorBuilder::build).toList();
    LongVector ids = (LongVector) tablets.build();
    int[] order = RowSorter.ascending(List.of(ids), ids.size());
    Scratch.Mark mark = scratch.mark();
    for (int from = 0; from < order.length; from += Batch.MAX_ROWS) {
      int size = Math.min(Batch.MAX_ROWS, order.length - from);
      int[] rows = scratch.ints();
      System.arraycopy(order, from, rows, 0, size);
      buffer.add(new RoutedBatch(values, ids, rows, size, scratch));
      scratch.release(mark);
    }
    columns.forEach(VectorBuilder::clear);
    tablets.clear();
  }
}
