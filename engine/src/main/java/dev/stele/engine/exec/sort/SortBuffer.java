package dev.stele.engine.exec.sort;

import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Sort;
import dev.stele.api.type.DataType;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.exec.schedule.Worker;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.plan.physical.TopN;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.RowBuffer;
import dev.stele.engine.vector.RowComparator;
import dev.stele.engine.vector.RowSorter;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The rows that may be among the first of an order. Whenever it holds twice the limit it keeps the
 * best half, and from then on turns away rows that do not beat the last of those.
 */
final class SortBuffer implements AutoCloseable {
  /** What sorting needs for each row: the order, and the sorter's own arrays. */
  private static final int SORT_BYTES_PER_ROW = 32;

  private static final int LEAST_ROWS_TO_TRIM = 256;

  private final List<Sort.Key> keys;
  private final int[] keyColumns;
  private final List<DataType> types;
  private final long limit;
  private final MemoryReservation reservation;
  private final Consumer<Literal> cutoff;
  private RowBuffer rows;

  /** The buffer's columns when it was last trimmed; empty before that. */
  private List<Vector> trimmed = List.of();

  SortBuffer(TopN node, MemoryReservation reservation, Consumer<Literal> cutoff) {
    this.cutoff = cutoff;
    this.keys = node.keys();
    this.keyColumns =
        keys.stream().map(Sort.Key::variable).mapToInt(node.outputs()::indexOf).toArray();
    this.types = node.outputs().stream().map(Variable::type).toList();
    this.limit = node.limit();
    this.reservation = reservation;
    this.rows = new RowBuffer(types);
  }

  /** The caller accounts for the rows. */
  void add(Batch batch, Worker worker) {
    Batch contenders = trimmed.isEmpty() ? batch : contenders(batch);
    if (contenders.size() == 0) {
      return;
    }
    rows.append(contenders);
    if (rows.size() / 2 >= limit && rows.size() >= LEAST_ROWS_TO_TRIM) {
      RowBuffer best = new RowBuffer(types);
      best.append(rows, order(worker), (int) limit);
      rows = best;
      trimmed = best.columns();
      cutoff.accept(trimmed.get(keyColumns[0]).literal((int) limit - 1, types.get(keyColumns[0])));
    }
  }

  /** Moves another buffer's rows here. */
  void takeOver(SortBuffer other) {
    rows.append(other.rows);
    other.close();
    reservation.resize(neededBytes());
  }

  /** Pushes the first rows in order from one worker, in batches of at most so many. */
  boolean emit(Worker worker, int batchRows, Sink sink) {
    int[] order = order(worker);
    List<Vector> values = rows.columns();
    int end = (int) Math.min(order.length, limit);
    Scratch scratch = worker.scratch();
    Scratch.Mark mark = scratch.mark();
    boolean more = true;
    for (int from = 0; more && from < end; from += batchRows) {
      worker.checkpoint();
      int count = Math.min(batchRows, end - from);
      int[] chosen = scratch.ints();
      System.arraycopy(order, from, chosen, 0, count);
      more = sink.accept(worker, Batch.gathering(values, chosen, count, scratch));
      scratch.release(mark);
    }
    return more;
  }

  /** What the rows take, with the work of sorting them. */
  long neededBytes() {
    return rows.retainedBytes() + (long) rows.size() * SORT_BYTES_PER_ROW;
  }

  MemoryReservation reservation() {
    return reservation;
  }

  /** The rows' positions, in order. */
  private int[] order(Worker worker) {
    List<Vector> columns = rows.columns();
    List<RowSorter.Key> sortKeys = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      Sort.Key key = keys.get(i);
      sortKeys.add(
          new RowSorter.Key(columns.get(keyColumns[i]), key.descending(), key.nullsFirst()));
    }
    return RowSorter.order(sortKeys, rows.size(), worker::checkpoint);
  }

  @Override
  public void close() {
    reservation.close();
  }

  /** The rows whose first key is not worse than the last kept row's. */
  private Batch contenders(Batch batch) {
    Sort.Key key = keys.getFirst();
    Vector values = batch.column(keyColumns[0]);
    Vector kept = trimmed.get(keyColumns[0]);
    int last = (int) limit - 1;
    int[] selected = batch.scratch().ints();
    if (values instanceof LongVector longs
        && longs.nulls() == null
        && kept instanceof LongVector bounds
        && !bounds.isNull(last)) {
      return batch.filter(
          selected, select(longs, bounds.values()[last], key.descending(), selected));
    }
    RowComparator comparator =
        RowComparator.inOrder(values, kept, key.descending(), key.nullsFirst());
    int count = 0;
    for (int row = 0; row < batch.size(); row++) {
      int order = comparator.compare(row, last);
      if (order == 0 ? keys.size() > 1 : order < 0) {
        selected[count++] = row;
      }
    }
    return batch.filter(selected, count);
  }

  /** Few rows pass, so a branch is the quickest test. */
  private int select(LongVector values, long bound, boolean descending, int[] out) {
    // Flipping every bit reverses the order.
    long flip = descending ? -1 : 0;
    long worst = bound ^ flip;
    boolean ties = keys.size() > 1;
    long[] all = values.values();
    int size = ((descending ? values.max() : values.min()) ^ flip) > worst ? 0 : values.size();
    int count = 0;
    for (int row = 0; row < size; row++) {
      if ((all[row] ^ flip) <= worst && (ties || all[row] != bound)) {
        out[count++] = row;
      }
    }
    return count;
  }
}
