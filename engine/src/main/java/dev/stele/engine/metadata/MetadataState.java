package dev.stele.engine.metadata;

import dev.stele.api.error.SteleException;
import java.nio.file.Path;
import java.util.function.BiFunction;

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
      case CatalogCommand change -> snapshot = catalog.apply(change, snapshot);
      case ClusterCommand change -> {
        ClusterChanges.Outcome outcome = ClusterChanges.apply(change, snapshot.cluster());
        snapshot = snapshot.with(outcome.cluster());
        return outcome.reply();
      }
      case TransactionCommand step -> snapshot = ledger.apply(step, snapshot);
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
      ledger.checkCommit(label, snapshot);
    }
    TableState table = snapshot.sameTable(command.table(), command.tableId());
    Snapshot next = snapshot.with(table.apply(command.change(), snapshot.sequence() + 1));
    snapshot = label == null ? next : ledger.committed(label, next);
  }
}
