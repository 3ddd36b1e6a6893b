package dev.stele.engine.exec;

import dev.stele.api.plan.Unnest;
import dev.stele.api.type.NestedReader;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.exec.schedule.Worker;
import dev.stele.engine.plan.physical.Expansion;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.IntegerVectorBuilder;
import dev.stele.engine.vector.ItemColumn;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** Turns each batch into as many as the entries of its collections fill. */
final class UnnestOperator implements Operator {
  private final Operator input;
  private final Unnest.Entries entries;
  private final int collectionColumn;

  UnnestOperator(Expansion node, Operator input) {
    this.input = input;
    this.entries = node.entries();
    this.collectionColumn = node.input().outputs().indexOf(entries.collection());
  }

  @Override
  public boolean run(Scope scope, Sink sink) {
    return input.run(scope, (worker, batch) -> expand(batch, worker, sink));
  }

  @Override
  public void prepareForBuckets(Scope scope) {
    input.prepareForBuckets(scope);
  }

  private boolean expand(Batch batch, Worker worker, Sink sink) {
    Scratch scratch = batch.scratch();
    Cursor cursor = new Cursor(StringVector.flatten(batch.column(collectionColumn), scratch));
    int[] rows = scratch.ints();
    Scratch.Mark mark = scratch.mark();
    while (cursor.row < batch.size()) {
      worker.checkpoint();
      List<Vector> added = cursor.read(rows);
      int count = added.getFirst().size();
      if (count > 0
          && !sink.accept(
              worker, batch.select(rows, count).concat(Batch.of(count, added, scratch)))) {
        return false;
      }
      scratch.release(mark);
    }
    return true;
  }

  /** A place among the entries of a batch's collections. */
  private final class Cursor {
    private final StringVector collections;
    private final NestedReader items = new NestedReader();
    private int row;
    private long position;

    Cursor(StringVector collections) {
      this.collections = collections;
      collections.open(0, items);
    }

    /** The added columns for up to a batch of entries, and in {@code rows} where each came from. */
    List<Vector> read(int[] rows) {
      List<ItemColumn> columns =
          entries.items().stream().map(item -> new ItemColumn(item.type(), rows.length)).toList();
      IntegerVectorBuilder positions = new IntegerVectorBuilder();
      positions.reserve(rows.length);
      while (row < collections.size() && positions.size() < rows.length) {
        if (items.hasNext()) {
          rows[positions.size()] = row;
          positions.appendLong(position++);
          for (int i = 0; i < columns.size(); i++) {
            items.next();
            columns.get(i).add(items);
          }
          continue;
        }
        if (position == 0 && entries.outer()) {
          rows[positions.size()] = row;
          positions.appendNull();
          columns.forEach(ItemColumn::addNull);
        }
        position = 0;
        if (++row < collections.size()) {
          collections.open(row, items);
        }
      }
      List<Vector> added = new ArrayList<>();
      columns.forEach(column -> added.add(column.build()));
      added.add(positions.build());
      return added;
    }
  }
}
