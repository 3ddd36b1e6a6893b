package dev.stele.engine.exec.join;

import dev.stele.api.expression.Expression;
import dev.stele.api.type.DataType;
import dev.stele.engine.exec.schedule.PerWorker;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.exec.schedule.Worker;
import dev.stele.engine.exec.spill.Scatter;
import dev.stele.engine.exec.spill.SpillBuffer;
import dev.stele.engine.exec.spill.Spiller;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.plan.physical.HashJoin;
import dev.stele.engine.plan.physical.JoinKey;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.RowBuffer;
import dev.stele.engine.vector.Vector;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The steps of a join, whether it runs on all of its rows or on a spilled part of them. */
final class JoinSteps {
  /** About what a table takes for a row, besides its values. */
  static final int INDEX_BYTES_PER_ROW = 24;

  private final Spiller spiller;
  private final HashJoin node;
  private final PerWorker<JoinExpressions> expressions;
  private final List<DataType> storedTypes;
  private final List<Integer> storedKeys;

  JoinSteps(Spiller spiller, HashJoin node) {
    this.spiller = spiller;
    this.node = node;
    this.expressions = spiller.execution().perWorker(_ -> JoinExpressions.compile(node));
    List<Expression> stored = JoinExpressions.storedColumns(node);
    this.storedTypes = stored.stream().map(Expression::type).toList();
    this.storedKeys = node.keys().stream().map(JoinKey::build).map(stored::indexOf).toList();
  }

  JoinExpressions expressions(Worker worker) {
    return expressions.get(worker);
  }

  /** The types of the columns that a table stores. */
  List<DataType> storedTypes() {
    return storedTypes;
  }

  /** Where the keys lie among those. */
  List<Integer> storedKeys() {
    return storedKeys;
  }

  SpillBuffer newBuildRows(int level) {
    return new SpillBuffer(
        spiller, storedTypes, new Scatter(storedKeys, level), INDEX_BYTES_PER_ROW);
  }

  /** The table of the rows, which their reservation then covers; null if it does not fit. */
  @Nullable JoinTable index(SpillBuffer buffer, Worker worker) {
    RowBuffer rows = buffer.inMemory();
    if (rows == null) {
      return null;
    }
    MemoryReservation reservation = buffer.reservation();
    JoinTable table = index(rows, reservation, worker);
    return reservation.tryResize(rows.retainedBytes() + table.indexBytes()) ? table : null;
  }

  /** The caller accounts for the table. */
  JoinTable index(RowBuffer rows, MemoryReservation reservation, Worker worker) {
    List<Vector> columns = rows.columns();
    return new JoinTable(
        node,
        rows.size(),
        storedKeys.stream().map(columns::get).toList(),
        columns.subList(0, node.payload().size()),
        expressions(worker).ranges(),
        reservation.spareBytes(),
        worker);
  }

  /**
   * Pushes what the join yields from one table.
   *
   * @param probeSide gives its rows to the workers' probes, and returns false if they ask to stop
   */
  boolean probe(
      JoinTable table,
      Probe.UnknownMark unknownMark,
      Predicate<PerWorker<Probe>> probeSide,
      Scope scope,
      Sink sink) {
    HashJoin.Mode mode = node.mode();
    if (table.rowCount() == 0 && !mode.keepsUnmatchedProbeRows()) {
      return true;
    }
    boolean[] matched = mode.tracksBuildRows() ? new boolean[table.rowCount()] : null;
    PerWorker<Probe> probes =
        spiller
            .execution()
            .perWorker(
                worker ->
                    new Probe(
                        node, table, unknownMark, expressions(worker), matched, worker, sink));
    if (!probeSide.test(probes)) {
      return false;
    }
    if (matched == null) {
      return true;
    }
    NullRow padding = new NullRow(mode.outputsPairs() ? node.probe().outputs() : List.of());
    return scope.emit(
        table.rowCount(),
        (from, size, scratch) -> {
          int[] rows = scratch.ints();
          int count =
              Probe.rowsWhere(matched, from, from + size, mode == HashJoin.Mode.BUILD_SEMI, rows);
          return padding
              .batch(count, scratch)
              .concat(Batch.gathering(table.payload(), rows, count, scratch));
        },
        sink);
  }
}
