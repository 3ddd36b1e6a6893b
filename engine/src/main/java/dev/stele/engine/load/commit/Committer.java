package dev.stele.engine.load.commit;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.load.merge.Merge;
import dev.stele.engine.metadata.DataCommand;
import dev.stele.engine.metadata.LabelCommit;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Origin;
import dev.stele.engine.metadata.RowChange;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.TabletState;
import dev.stele.engine.replication.Replicator;
import dev.stele.engine.replication.Write;
import dev.stele.engine.storage.compaction.Compactor;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what one load wrote and displaces into a change to its table, and commits that. */
final class Committer {
  private static final Logger LOG = LoggerFactory.getLogger(Committer.class);

  /** A change is stale only if the lock was lost, or something that takes none came between. */
  private static final int MAX_DERIVATIONS = 16;

  private static final long SMALL_LOAD_BYTES = 1 << 20;

  private final Metadata metadata;
  private final SegmentStore store;
  private final Replicator replicator;
  private final Compactor compactor;
  private final TableDescriptor table;
  private final Displacement displacement;
  private final @Nullable Merge merge;
  private final Interruption interruption;
  private final Submission submission;

  /**
   * A committer for a load into this table.
   *
   * @param merge null for a DUPLICATE KEY table
   */
  Committer(
      Metadata metadata,
      SegmentStore store,
      Replicator replicator,
      Compactor compactor,
      TableDescriptor table,
      Displacement displacement,
      @Nullable Merge merge,
      Interruption interruption) {
    this.metadata = metadata;
    this.store = store;
    this.compactor = compactor;
    this.table = table;
    this.displacement = displacement;
    this.merge = merge;
    this.interruption = interruption;
    this.submission = new Submission(metadata);
    this.replicator = replicator;
  }

  Submission.Outcome outcome() {
    return submission.outcome();
  }

  TableDescriptor table() {
    return table;
  }

  long deletedRows() {
    return displacement.deletedRows();
  }

  /** Whether it only adds rows, and holds no lock that another thread would need to add them. */
  boolean mayShare() {
    return displacement.isEmpty() && !metadata.locks().isHeld(table.id());
  }

  /** Commits the change for these loads. */
  void commit(List<LabelCommit> labels, List<SegmentRef> written) {
    commit(new Origin.Loads(labels), written);
  }

  /**
   * Commits the change, under the table's commit lock if it depends on what the table holds, and
   * then waits if the table's writers have outrun compaction. Call it once.
   */
  void commit(Origin origin, List<SegmentRef> written) {
    try {
      try (Write write = replicator.begin(table)) {
        copyAndSubmit(write, origin, written);
      }
      if (merge != null) {
        merge.discardReplaced();
      }
      // Compaction needs the lock, so whoever holds it has waited before taking it.
      if (!metadata.locks().isHeld(table.id())) {
        compactor.keepUpWith(table, written);
      }
    } catch (RuntimeException | Error e) {
      if (outcome() != Submission.Outcome.TAKEN) {
        throw e;
      }
      // A caller who saw a failure would take the rows for lost.
      LOG.warn("Tidying up failed after a commit to {}", table.name(), e);
    } finally {
      if (merge != null && outcome() == Submission.Outcome.NOT_TAKEN) {
        merge.discard();
      } else if (merge != null && outcome() == Submission.Outcome.UNKNOWN) {
        merge.discardReplaced();
      }
    }
  }

  private void copyAndSubmit(Write write, Origin origin, List<SegmentRef> written) {
    if (displacement.isEmpty() && (merge == null || written.isEmpty())) {
      submit(write, origin, RowChange.adding(written));
      return;
    }
    List<SegmentRef> reduced = merge == null ? written : merge.reduce(written);
    // Rows that are computed from stored ones must be copied under the lock. A small load goes
    // with them, and any other before.
    if (merge == null
        || !merge.combines()
        || reduced.stream().mapToLong(SegmentRef::length).sum() > SMALL_LOAD_BYTES) {
      write.copy(reduced);
    }
    boolean done = false;
    for (int derivation = 1; !done; derivation++) {
      boolean last = derivation == MAX_DERIVATIONS;
      done = locked(() -> deriveAndSubmit(write, origin, written, last));
    }
  }

  private boolean locked(BooleanSupplier work) {
    return interruption.afterWaiting(
        turnCame ->
            metadata
                .locks()
                .holding(
                    table.id(),
                    () -> {
                      turnCame.run();
                      return work.getAsBoolean();
                    }));
  }

  /** Returns false if the change was stale. A conflict that would come again fails in deriving. */
  private boolean deriveAndSubmit(
      Write write, Origin origin, List<SegmentRef> written, boolean last) {
    try (SnapshotLease lease = metadata.lease()) {
      RowChange change = derive(lease.snapshot(), written);
      try {
        submit(write, origin, change);
        return true;
      } catch (SteleException e) {
        if (e.code() != ErrorCode.CONFLICT || last) {
          throw e;
        }
        return false;
      }
    }
  }

  private void submit(Write write, Origin origin, RowChange change) {
    submission.submit(
        write,
        change.added().stream().map(SegmentState::ref).toList(),
        receipts -> {
          // The last moment at which nothing has changed.
          interruption.check();
          return new DataCommand.ChangeRows(table.name(), table.id(), change, receipts, origin);
        });
  }

  private RowChange derive(Snapshot snapshot, List<SegmentRef> written) {
    TableState now = snapshot.sameTable(table.name(), table.id());
    // What is left of the tablets that the change relies on, before the load's rows are added.
    Map<Long, TabletState> left = new HashMap<>();
    written.forEach(segment -> left.put(segment.tabletId(), now.existing(segment.tabletId())));
    List<RowChange.Deletion> deleted = new ArrayList<>(displacement.deletionsIn(now));
    for (RowChange.Deletion deletion : deleted) {
      long id = deletion.segment().tabletId();
      left.put(id, left.getOrDefault(id, now.existing(id)).minus(deletion));
    }
    List<Long> overwritten = displacement.overwritten(now, written);
    List<RowChange.Removal> removed = new ArrayList<>();
    for (long id : overwritten) {
      TabletState tablet = left.getOrDefault(id, now.tablet(id));
      tablet.segments().forEach(segment -> removed.add(RowChange.Removal.of(segment)));
      left.put(id, TabletState.EMPTY);
    }
    if (merge == null) {
      List<SegmentState> added = written.stream().map(SegmentState::of).toList();
      RowChange.Basis basis = new RowChange.Basis(now.version(), overwritten);
      return new RowChange(added, deleted, removed, basis, false);
    }
    Merge.Outcome merged =
        merge.applyTo(
            store.at(snapshot).table(table.name()), id -> left.getOrDefault(id, TabletState.EMPTY));
    displacement.checkReplaced(merged.deleted(), now);
    deleted.addAll(merged.deleted());
    RowChange.Basis basis = new RowChange.Basis(now.version(), List.copyOf(left.keySet()));
    return new RowChange(merged.added(), deleted, removed, basis, false);
  }
}
