package dev.stele.engine.load.commit;

import dev.stele.api.table.KeyModel;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.engine.load.claim.Claims;
import dev.stele.engine.load.merge.Merge;
import dev.stele.engine.load.route.LoadWriter;
import dev.stele.engine.load.route.Router;
import dev.stele.engine.memory.MemoryBudget;
import dev.stele.engine.metadata.Advance;
import dev.stele.engine.metadata.AutoPartitions;
import dev.stele.engine.metadata.LabelCommit;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.OpenTransaction;
import dev.stele.engine.metadata.Origin;
import dev.stele.engine.metadata.Overwrite;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.metadata.RoutineJob;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.metadata.Standing;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.Transaction;
import dev.stele.engine.metadata.UserId;
import dev.stele.engine.replication.Replicator;
import dev.stele.engine.storage.compaction.Compactor;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.time.Clock;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Begins the loads of one node. Thread-safe. */
public final class Loader {
  private final Metadata metadata;
  private final Claims claims;
  private final SegmentStore store;
  private final Replicator replicator;
  private final Compactor compactor;
  private final MemoryBudget memory;
  private final Clock clock;
  private final GroupCommit groups;

  public Loader(
      Metadata metadata,
      Claims claims,
      SegmentStore store,
      Replicator replicator,
      Compactor compactor,
      MemoryBudget memory,
      Clock clock) {
    this.metadata = metadata;
    this.claims = claims;
    this.store = store;
    this.replicator = replicator;
    this.compactor = compactor;
    this.memory = memory;
    this.clock = clock;
    this.groups = new GroupCommit(store, memory);
  }

  /** Begins a load that only its own caller can stop. */
  public Load begin(Snapshot snapshot, TableName name, LoadOptions options) {
    return begin(snapshot, name, options, Interruption.NEVER);
  }

  /** Begins a load into a table as the snapshot defines it. */
  public Load begin(
      Snapshot snapshot, TableName name, LoadOptions options, Interruption interruption) {
    TableState state = snapshot.table(name);
    Overwrite overwrite = options.overwrites() ? Overwrite.of(state, options.partitionIds()) : null;
    Displacement displacement = new Displacement(state, overwrite);
    return begin(
        state.descriptor(),
        options,
        displacement,
        interruption,
        supplied ->
            new OneShotEnding(
                claims.claim(snapshot, name, options.label()),
                claims,
                stop -> committer(state.descriptor(), displacement, supplied, stop),
                interruption,
                options.mode() == LoadOptions.Mode.WHOLE_ROWS ? groups : null));
  }

  /**
   * Begins a batch of a routine load job, which has no label. In replicate mode its commit only
   * shows the rows.
   *
   * @param advance is asked at the commit
   */
  public Load beginBatch(
      RoutineJob.Definition job,
      TableState state,
      LoadOptions options,
      Supplier<Advance> advance,
      Interruption interruption) {
    TableDescriptor table = state.descriptor();
    Displacement none = new Displacement(state, null);
    Transaction named = new Transaction(0, job.name(), job.databaseId(), table.name(), table.id());
    return begin(
        table,
        options,
        none,
        interruption,
        supplied ->
            job.replicates()
                ? new UnsealedEnding(
                    named, () -> replicator.begin(table), new Submission(metadata), advance)
                : new BatchEnding(named, committer(table, none, supplied, interruption), advance));
  }

  /** Merges the unsealed segments of a leased snapshot, and commits the result in their place. */
  public void seal(
      TableState state, List<SegmentRef> unsealed, Advance advance, Interruption interruption) {
    TableDescriptor table = state.descriptor();
    Committer committer = committer(table, new Displacement(state, null), Set.of(), interruption);
    LoadWriter writer = new LoadWriter(store, table, memory, interruption::check);
    try {
      writer.rewrite(unsealed.stream().filter(it -> state.hasTablet(it.tabletId())).toList());
      committer.commit(new Origin.Seal(advance), writer.finish());
    } finally {
      if (committer.outcome() == Submission.Outcome.NOT_TAKEN) {
        writer.discard();
      }
    }
  }

  /** The transactions of a user. The guard fails unless the user has the privilege. */
  public Transactions transactions(UserId user, BiConsumer<Privilege, TableName> guard) {
    return new Transactions(user, guard, metadata, claims, this);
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
                TableState now = lease.snapshot().sameTable(name, tableId);
                lease.snapshot().jobs().requireEditable(now.descriptor());
                return work.apply(lease.snapshot());
              }
            });
  }

  public LabelState labelState(String database, String label) {
    return claims.state(key(database, label));
  }

  /** The state for a load into this table. Fails with LABEL_MISMATCH if another's has committed. */
  public LabelState labelState(TableName table, String label) {
    Transaction.Key key = key(table.database(), label);
    LabelState state = claims.state(key);
    if (state.isCommitted()) {
      Snapshot snapshot = metadata.snapshot();
      long tableId = snapshot.table(table).descriptor().id();
      Standing other = metadata.standing(key).filter(it -> it.tableId() != tableId).orElse(null);
      if (other != null) {
        throw other.mismatch(label, table, snapshot);
      }
    }
    return state;
  }

  /** How many rows the load that committed this label wrote or deleted; empty if none has. */
  public Optional<Long> committedRows(String database, String label) {
    return metadata
        .standing(key(database, label))
        .filter(standing -> standing.state().isCommitted())
        .map(Standing::rows);
  }

  private Transaction.Key key(String database, String label) {
    return new Transaction.Key(metadata.snapshot().database(database).id(), label);
  }

  /**
   * Begins an attempt of an open transaction, under the table's definition of now. If it is given
   * the sequence of a snapshot, it deletes rows of that.
   */
  Attempt beginAttempt(Transaction transaction, LoadOptions options, @Nullable Long edited) {
    TableState state = metadata.snapshot().sameTable(transaction.table(), transaction.tableId());
    Displacement displacement =
        new Displacement(edited == null ? state : tableAt(edited, state.descriptor()), null);
    long id = claims.newId();
    Function<Set<Integer>, Ending> ending =
        supplied ->
            new AttemptEnding(
                transaction,
                id,
                supplied.stream().sorted().toList(),
                displacement,
                () -> replicator.begin(state.descriptor()),
                new Submission(metadata));
    return new Attempt(
        id,
        begin(state.descriptor(), options, displacement, Interruption.NEVER, ending),
        edited != null);
  }

  /** A table in a snapshot that its editor has pinned. */
  TableState tableAt(long sequence, TableDescriptor table) {
    try (SnapshotLease lease = metadata.leaseAt(sequence)) {
      lease.snapshot().jobs().requireEditable(table);
      return lease.snapshot().sameTable(table.name(), table.id());
    }
  }

  /** Commits these attempts of a transaction that is open in a leased snapshot. */
  void commit(Snapshot snapshot, OpenTransaction open, List<Long> attemptIds) {
    Transaction transaction = open.transaction();
    TableState state = snapshot.sameTable(transaction.table(), transaction.tableId());
    List<SegmentRef> segments = new ArrayList<>();
    // Whole rows from before an ADD COLUMN read as having its default.
    Set<Integer> supplied = new HashSet<>();
    Long edited = open.terms().editedSnapshot();
    MovedRows moved = edited == null ? null : new MovedRows(metadata, store, memory, edited);
    Displacement displacement = new Displacement(state, open.terms().overwrite(), moved);
    for (OpenTransaction.Attempt attempt : open.choose(attemptIds)) {
      attempt.deletions().forEach(displacement::delete);
      segments.addAll(attempt.segments());
      supplied.addAll(attempt.columnIds());
    }
    long rows =
        segments.isEmpty()
            ? displacement.deletedRows()
            : segments.stream().mapToLong(SegmentRef::rowCount).sum();
    committer(state.descriptor(), displacement, supplied, Interruption.NEVER)
        .commit(List.of(new LabelCommit(transaction, attemptIds, rows)), segments);
  }

  /** The ending is given the ids of the columns whose values count. */
  private Load begin(
      TableDescriptor table,
      LoadOptions options,
      Displacement displacement,
      Interruption interruption,
      Function<Set<Integer>, Ending> ending) {
    LoadColumns columns = LoadColumns.of(table, options.columns(), options.mode());
    ZoneId zone = Objects.requireNonNullElse(options.zone(), clock.getZone());
    RowConverter converter =
        new RowConverter(columns, LocalDateTime.ofInstant(clock.instant(), zone));
    Router router =
        new Router(table, options.partitionIds(), options.singleTablet(), creator(table, options));
    LoadWriter writer = new LoadWriter(store, table, router, memory, interruption::check);
    // The ending may take the label. It comes last, so that nothing can fail and leave that held.
    return new Load(table, converter, writer, displacement, ending.apply(columns.supplied()));
  }

  private Committer committer(
      TableDescriptor table,
      Displacement displacement,
      Set<Integer> supplied,
      Interruption interruption) {
    Merge merge =
        table.keyModel() == KeyModel.DUPLICATE
            ? null
            : new Merge(store, memory, table, supplied, interruption::check);
    return new Committer(
        metadata, store, replicator, compactor, table, displacement, merge, interruption);
  }

  /** A load that is confined to some partitions creates none. */
  private Router.@Nullable Creator creator(TableDescriptor table, LoadOptions options) {
    return table.partitioning().automatic() && options.partitionIds() == null
        ? new AutoPartitions(metadata, table)::cover
        : null;
  }
}
