package dev.stele.engine.load.commit;

import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.load.route.LoadWriter;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.Transactions;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.time.Clock;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Begins the loads of one node. Thread-safe. */
public final class Loader {
  private final Transactions transactions;
  private final SegmentStore store;
  private final MemoryBudget memory;
  private final Clock clock;

  public Loader(Transactions transactions, SegmentStore store, MemoryBudget memory, Clock clock) {
    this.transactions = transactions;
    this.store = store;
    this.memory = memory;
    this.clock = clock;
  }

  /**
   * Begins a load into a table as the snapshot defines it.
   *
   * @param label generated if null
   * @param columns the columns that the batches hold; none means all, in the table's order
   */
  public Load begin(
      Snapshot snapshot, TableName name, @Nullable String label, List<String> columns) {
    TableDescriptor table = snapshot.table(name).descriptor();
    RowConverter converter = new RowConverter(table, columns, LocalDateTime.now(clock));
    LoadWriter writer = new LoadWriter(store, table, memory);
    // The label is taken last, so that nothing can fail and leave it held.
    return new Load(
        table, converter, writer, transactions, transactions.begin(snapshot, name, label));
  }

  public LabelState labelState(String database, String label) {
    return transactions.state(database, label);
  }
}
