package dev.stele.engine.exec.window;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Sort;
import dev.stele.api.type.DataType;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.exec.sort.SortOperator;
import dev.stele.engine.exec.spill.SpillFile;
import dev.stele.engine.exec.spill.SpilledColumn;
import dev.stele.engine.exec.spill.SpilledRows;
import dev.stele.engine.exec.spill.Spiller;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.plan.physical.PhysicalPlan;
import dev.stele.engine.plan.physical.Projection;
import dev.stele.engine.plan.physical.TopN;
import dev.stele.engine.plan.physical.Windowing;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.RowBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Evaluates a window over whole partitions that have gone to disk. If they do not fit in memory now
 * either, they are sorted on disk and read back as many partitions at a time as do fit. A partition
 * that does not fit by itself is a {@link LongPartition}.
 */
final class SpilledWindow {
  /** So few rows are always read into memory. */
  private static final int FEW_ROWS = 2;

  private static final int MOST_ROWS = Integer.MAX_VALUE - Batch.MAX_ROWS;

  private final Spiller spiller;
  private final Windowing node;
  private final SpilledRows spilled;
  private final List<DataType> types;
  private final long bytesPerRow;

  SpilledWindow(Spiller spiller, Windowing node, SpilledRows spilled, int workBytesPerRow) {
    if (spilled.rowCount() > MOST_ROWS) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED, "A window's partitions cannot exceed 2 billion rows");
    }
    this.spiller = spiller;
    this.node = node;
    this.spilled = spilled;
    this.types = node.kept().stream().map(Variable::type).toList();
    long valueBytes =
        spilled.blockSizes().getSum() / spilled.rowCount() + (long) types.size() * Long.BYTES;
    // Arrays may be twice as long as they need be.
    this.bytesPerRow = 2 * valueBytes + workBytesPerRow;
  }

  boolean run(Scope scope, Sink sink) {
    int size = (int) spilled.rowCount();
    try (MemoryReservation reservation = spiller.newReservation()) {
      if (rowsThatFit(size, reservation) == size) {
        return evaluate(spilled, reservation, scope, sink);
      }
    }
    try (SpillFile file = spiller.newFile()) {
      List<SpilledColumn> columns = sort(file, scope);
      List<SpilledColumn> keys =
          node.spec().partition().stream().map(node.kept()::indexOf).map(columns::get).toList();
      Runs partitions = SpilledRuns.of(keys, size, file, scope.caller());
      boolean more = true;
      for (int from = 0, to; more && from < size; from = to) {
        try (MemoryReservation reservation = spiller.newReservation()) {
          int reach = from + rowsThatFit(size - from, reservation);
          to = reach == size ? size : partitions.start(reach);
          if (to > from) {
            more = evaluate(stretch(columns, from, to), reservation, scope, sink);
          } else {
            to = partitions.end(reach);
            reservation.resize(0);
            more = evaluateLong(columns, from, to, reservation, scope.on(scope.caller()), sink);
          }
        }
      }
      return more;
    }
  }

  /** Reserves room for as many of some rows as it can, and returns their count. */
  private int rowsThatFit(int wanted, MemoryReservation reservation) {
    int rows = wanted;
    while (rows > FEW_ROWS && !spiller.keeps(reservation, rows * bytesPerRow, 0)) {
      rows /= 2;
    }
    return rows;
  }

  private List<SpilledColumn> sort(SpillFile file, Scope scope) {
    List<Sort.Key> keys = new ArrayList<>();
    node.spec().partition().forEach(column -> keys.add(new Sort.Key(column, false, true)));
    keys.addAll(node.spec().order());
    PhysicalPlan kept = new Projection(node.input(), node.kept(), List.copyOf(node.kept()));
    List<SpilledColumn> columns =
        types.stream().map(type -> new SpilledColumn(file, type)).toList();
    new SortOperator(spiller, new TopN(kept, node.kept(), keys, Long.MAX_VALUE), spilled, _ -> {})
        .run(
            scope,
            (_, batch) -> {
              for (int i = 0; i < columns.size(); i++) {
                columns.get(i).append(batch.column(i), batch.scratch());
              }
              return true;
            });
    return columns;
  }

  private static Operator stretch(List<SpilledColumn> columns, int first, int end) {
    return (scope, sink) ->
        scope.emit(
            end - first,
            (from, count, scratch) -> Batch.slicing(columns, first + from, count, scratch),
            sink);
  }

  private boolean evaluate(Operator source, MemoryReservation reservation, Scope scope, Sink sink) {
    RowBuffer rows = new RowBuffer(types);
    source.run(
        scope.on(scope.caller()),
        (_, batch) -> {
          rows.append(batch);
          reservation.resize(Math.max(reservation.bytes(), rows.retainedBytes()));
          return true;
        });
    reservation.resize(rows.retainedBytes());
    return new SortedRows(node, rows, scope.caller(), reservation)
        .emit(spiller.execution(), scope, sink);
  }

  private boolean evaluateLong(
      List<SpilledColumn> columns,
      int from,
      int to,
      MemoryReservation reservation,
      Scope scope,
      Sink sink) {
    try (SpillFile file = spiller.newFile()) {
      return new LongPartition(node, columns, from, to - from, file, scope.caller(), reservation)
          .emit(spiller.execution(), scope, sink);
    }
  }
}
