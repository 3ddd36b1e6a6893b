package dev.stele.engine.load.commit;

import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.load.merge.Merge;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.RowChange;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.TabletState;
import dev.stele.engine.storage.compaction.Compactor;
import dev.stele.engine.storage.tablet.SegmentStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns what one load wrote and displaces into a change to its table. */
final class Committer {
  private final Metadata metadata;
  private final SegmentStore store;
  private final Compactor compactor;
  private final TableDescriptor table;
  private final Displacement displacement;
  private final @Nullable Merge merge;

  /**
   * A committer for a load into this table.
   *
   * @param merge null for a DUPLICATE KEY table
   */
  Committer(
      Metadata metadata,
      SegmentStore store,
      Compactor compactor,
      TableDescriptor table,
      Displacement displacement,
      @Nullable Merge merge) {
    this.metadata = metadata;
    this.store = store;
    this.compactor = compactor;
    this.table = table;
    this.displacement = displacement;
    this.merge = merge;
  }

  Displacement displacement() {
    return displacement;
  }

  /**
   * Submits the change, under the table's commit lock if it depends on what the table holds, and
   * then waits if the table's writers have outrun compaction.
   */
  void commit(List<SegmentRef> written, Consumer<RowChange> submit) {
    submit(written, submit);
    // Compaction needs the lock, so whoever holds it has waited before taking it.
    if (!metadata.locks().isHeld(table.id())) {
      compactor.keepUpWith(table, written);
    }
  }

  /** Removes the files that committing wrote. */
  void discard() {
    if (merge != null) {
      merge.discard();
    }
  }

  private void submit(List<SegmentRef> written, Consumer<RowChange> submit) {
    if (displacement.isEmpty() && (merge == null || written.isEmpty())) {
      submit.accept(RowChange.adding(written));
      return;
    }
    if (merge != null) {
      merge.reduce(written);
    }
    metadata
        .locks()
        .holding(
            table.id(),
            () -> {
              try (SnapshotLease lease = metadata.lease()) {
                RowChange change = derive(lease.snapshot(), written);
                submit.accept(change);
                return change;
              }
            });
  }

  private RowChange derive(Snapshot snapshot, List<SegmentRef> written) {
    TableState now = snapshot.sameTable(table.name(), table.id());
    // What is left of the tablets that the change relies on, before the load's rows are added.
    Map<Long, TabletState> left = new HashMap<>();
    written.forEach(segment -> left.put(segment.tabletId(), now.existing(segment.tabletId())));
    List<RowChange.Deletion> deleted = new ArrayList<>(displacement.deletions());
    for (RowChange.Deletion deletion : deleted) {
      long id = deletion.segment().tabletId();
      left.put(id, left.getOrDefault(id, now.existing(id)).minus(deletion));
    }
    Set<Long> overwritten = displacement.overwritten(now);
    List<RowChange.Removal> removed = new ArrayList<>();
    for (long id : overwritten) {
      TabletState tablet = left.getOrDefault(id, now.tablet(id));
      tablet.segments().forEach(segment -> removed.add(RowChange.Removal.of(segment)));
      left.put(id, TabletState.EMPTY);
    }
    if (merge == null) {
      List<SegmentState> added = written.stream().map(SegmentState::of).toList();
      RowChange.Basis basis = new RowChange.Basis(now.version(), List.copyOf(overwritten));
      return new RowChange(added, deleted, removed, basis, false);
    }
    Merge.Outcome merged =
        merge.applyTo(
            store.at(snapshot).table(table.name()), id -> left.getOrDefault(id, TabletState.EMPTY));
    deleted.addAll(merged.deleted());
    RowChange.Basis basis = new RowChange.Basis(now.version(), List.copyOf(left.keySet()));
    return new RowChange(merged.added(), deleted, removed, basis, false);
  }
}
