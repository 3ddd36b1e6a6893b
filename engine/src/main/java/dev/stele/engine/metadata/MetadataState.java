package dev.stele.engine.metadata;

import dev.stele.api.error.SteleException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The state that commands change. One thread applies commands, and any thread reads the snapshot
 * and the labels. Nothing here reads a clock, so replaying the log gives the same state.
 */
final class MetadataState {
  private final Ledger ledger;
  private final CatalogState catalog;
  private volatile Snapshot snapshot;
  private long nextTransactionId;

  MetadataState(Path scratch) {
    this(Snapshot.EMPTY, new Labels(scratch), 1, 1);
  }

  MetadataState(Snapshot snapshot, Labels labels, long nextObjectId, long nextTransactionId) {
    this.snapshot = snapshot;
    this.ledger = new Ledger(labels);
    this.catalog = new CatalogState(nextObjectId);
    this.nextTransactionId = nextTransactionId;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  /** For the thread that applies commands. */
  Labels labels() {
    return ledger.labels();
  }

  /** Reads between commands, so that whoever finds a label VISIBLE also finds its rows. */
  synchronized <T> T read(BiFunction<Ledger, Snapshot, T> reading) {
    return reading.apply(ledger, snapshot);
  }

  long nextObjectId() {
    return catalog.nextObjectId();
  }

  long nextTransactionId() {
    return nextTransactionId;
  }

  /**
   * Applies a command, or throws a {@link SteleException} and changes nothing that readers see.
   *
   * @return what the command says that it replies, or else the commit sequence
   */
  synchronized long apply(Command command) {
    switch (command) {
      case CatalogCommand change -> publish(catalog.apply(change, snapshot), null);
      case ClusterCommand change -> {
        RemovalRules.check(change, snapshot);
        ClusterChanges.Outcome outcome = ClusterChanges.apply(change, snapshot.cluster());
        publish(snapshot.with(outcome.cluster()), null);
        return outcome.reply();
      }
      case LakeCommand change -> publish(change.applyTo(snapshot), null);
      case RoutineCommand change -> publish(change.applyTo(snapshot), null);
      case AccountCommand change ->
          publish(
              snapshot.with(change.applyTo(snapshot.accounts(), snapshot.sequence() + 1)), null);
      case TransactionCommand step -> publish(ledger.apply(step, snapshot), null);
      case HolderCommand change -> publish(HolderChanges.apply(change, snapshot), null);
      case DataCommand.ChangeRows change -> changeRows(change);
      case DataCommand.ReserveTransactionIds(int count) -> {
        nextTransactionId += count;
        return nextTransactionId - count;
      }
    }
    return snapshot.sequence();
  }

  private void changeRows(DataCommand.ChangeRows command) {
    List<LabelCommit> labels =
        command.origin() instanceof Origin.Loads loads ? loads.labels() : List.of();
    ledger.checkCommits(labels, snapshot);
    RoutineJobs jobs =
        switch (command.origin()) {
          case Origin.Messages(Advance advance) -> snapshot.jobs().committed(advance);
          case Origin.Seal(Advance advance) -> snapshot.jobs().sealed(advance);
          case Origin.Loads _, Origin.Upkeep _ -> null;
        };
    TableState table = snapshot.sameTable(command.table(), command.tableId());
    Snapshot next = snapshot.with(table.apply(command.change(), snapshot.sequence() + 1));
    List<SegmentRef> added = command.change().added().stream().map(SegmentState::ref).toList();
    next =
        Admission.admit(
            next, table.descriptor(), added, command.change().rewritten(), command.receipts());
    for (LabelCommit label : labels) {
      if (label.attempts() != null) {
        next = CatalogState.nameDraft(label.transaction().id(), next);
      }
      next = ledger.committed(label, next);
    }
    publish(jobs == null ? next : next.with(jobs), command.change());
  }

  /** Ends a command. The change, if there is one, is all that it did to tables. */
  private void publish(Snapshot next, @Nullable RowChange change) {
    snapshot = HolderChanges.settle(snapshot, next, change);
  }
}
