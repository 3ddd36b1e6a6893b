package dev.stele.engine.metadata;

import dev.stele.api.error.SteleException;
import dev.stele.api.table.LabelState;

/**
 * The state that commands change. One thread applies commands, and any thread reads the snapshot
 * and the labels. Nothing here reads a clock, so replaying the log gives the same state.
 */
final class MetadataState {
  private final Labels labels;
  private final CatalogState catalog;
  private volatile Snapshot snapshot;
  private long nextTransactionId;

  MetadataState() {
    this(Snapshot.EMPTY, new Labels(), 1, 1);
  }

  MetadataState(Snapshot snapshot, Labels labels, long nextObjectId, long nextTransactionId) {
    this.snapshot = snapshot;
    this.labels = labels;
    this.catalog = new CatalogState(nextObjectId);
    this.nextTransactionId = nextTransactionId;
  }

  Snapshot snapshot() {
    return snapshot;
  }

  Labels labels() {
    return labels;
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
  long apply(Command command) {
    switch (command) {
      case CatalogCommand change -> snapshot = catalog.apply(change, snapshot);
      case ClusterCommand change -> {
        ClusterChanges.Outcome outcome = ClusterChanges.apply(change, snapshot.cluster());
        snapshot = snapshot.with(outcome.cluster());
        return outcome.reply();
      }
      case DataCommand.ChangeRows change -> changeRows(change);
      case DataCommand.ReserveTransactionIds(int count) -> {
        nextTransactionId += count;
        return nextTransactionId - count;
      }
    }
    return snapshot.sequence();
  }

  private void changeRows(DataCommand.ChangeRows command) {
    LabelCommit label = command.label();
    if (label != null) {
      Transaction earlier = labels.find(label.transaction().key(), label.timeMillis()).orElse(null);
      if (earlier != null) {
        throw earlier.refuse(label.transaction(), LabelState.VISIBLE);
      }
    }
    TableState table = snapshot.sameTable(command.table(), command.tableId());
    // In this order, whoever finds the label VISIBLE also finds the rows.
    snapshot = snapshot.with(table.apply(command.change(), snapshot.sequence() + 1));
    if (label != null) {
      labels.add(label);
    }
  }
}
