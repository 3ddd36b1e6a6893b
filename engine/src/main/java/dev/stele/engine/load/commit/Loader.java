package dev.stele.engine.load.commit;

import dev.stele.api.table.KeyModel;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.load.merge.Merge;
import dev.stele.engine.load.route.LoadWriter;
import dev.stele.engine.load.route.Router;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.AutoPartitions;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.Transaction;
import dev.stele.engine.metadata.Transactions;
import dev.stele.engine.storage.compaction.Compactor;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.time.Clock;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Begins the loads of one node. Thread-safe. */
public final class Loader {
  private final Metadata metadata;
  private final Transactions transactions;
  private final SegmentStore store;
  private final Compactor compactor;
  private final MemoryBudget memory;
  private final Clock clock;

  public Loader(
      Metadata metadata,
      SegmentStore store,
      Compactor compactor,
      MemoryBudget memory,
      Clock clock) {
    this.metadata = metadata;
    this.transactions = new Transactions(metadata, clock);
    this.store = store;
    this.compactor = compactor;
    this.memory = memory;
    this.clock = clock;
  }

  /**
   * Begins a load of whole rows.
   *
   * @param label generated if null
   * @param columns the columns that the batches hold; none means the visible ones, in order
   */
  public Load begin(
      Snapshot snapshot, TableName name, @Nullable String label, List<String> columns) {
    return begin(snapshot, name, LoadOptions.DEFAULT.withLabel(label).withColumns(columns));
  }

  /** Begins a load into a table as the snapshot defines it. */
  public Load begin(Snapshot snapshot, TableName name, LoadOptions options) {
    TableState state = snapshot.table(name);
    TableDescriptor table = state.descriptor();
    LoadColumns columns = LoadColumns.of(table, options.columns(), options.mode());
    RowConverter converter = new RowConverter(columns, LocalDateTime.now(clock));
    Router router =
        new Router(table, options.partitionIds(), options.singleTablet(), creator(table, options));
    LoadWriter writer = new LoadWriter(store, table, router, memory);
    Merge merge =
        table.keyModel() == KeyModel.DUPLICATE
            ? null
            : new Merge(store, memory, table, columns.supplied());
    Committer committer =
        new Committer(metadata, store, compactor, table, new Displacement(state, options), merge);
    // The label is taken last, so that nothing can fail and leave it held.
    Transaction transaction = transactions.begin(snapshot, name, options.label());
    return new Load(table, converter, writer, committer, transactions, transaction);
  }

  /**
   * Runs work that reads a table and then commits a load, on the calling thread. It is given the
   * latest snapshot, and until it returns nothing else deletes, replaces or moves any of the
   * table's rows. Plain loads into a DUPLICATE KEY table go on.
   */
  public <T> T exclusively(TableName name, Function<Snapshot, T> work) {
    TableState before = metadata.snapshot().table(name);
    long tableId = before.descriptor().id();
    compactor.keepUpWith(before.descriptor(), before.segments().toList());
    return metadata
        .locks()
        .holding(
            tableId,
            () -> {
              try (SnapshotLease lease = metadata.lease()) {
                TableState _ = lease.snapshot().sameTable(name, tableId);
                return work.apply(lease.snapshot());
              }
            });
  }

  public LabelState labelState(String database, String label) {
    return transactions.state(database, label);
  }

  /** A load that is confined to some partitions creates none. */
  private Router.@Nullable Creator creator(TableDescriptor table, LoadOptions options) {
    return table.partitioning().automatic() && options.partitionIds() == null
        ? new AutoPartitions(metadata, table)::cover
        : null;
  }
}
