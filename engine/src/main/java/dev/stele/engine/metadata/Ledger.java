package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.Standing.Phase;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The state machine's rules for labels and transactions. The open ones are in the snapshot, and
 * those that have ended are in the labels. Not thread-safe.
 */
record Ledger(Labels labels) {
  private static final int MAX_OPEN = 10_000;

  /** The transaction that has the label, or else the last that the log knows to have had it. */
  Optional<Standing> standing(Transaction.Key label, Snapshot snapshot) {
    return snapshot
        .transactions()
        .find(label)
        .map(OpenTransaction::standing)
        .or(() -> labels.find(label));
  }

  Optional<Standing> standing(long transactionId, Snapshot snapshot) {
    return snapshot
        .transactions()
        .find(transactionId)
        .map(OpenTransaction::standing)
        .or(() -> labels.find(transactionId));
  }

  /** Returns the next snapshot, or fails and changes nothing. */
  Snapshot apply(TransactionCommand command, Snapshot snapshot) {
    return switch (command) {
      case TransactionCommand.Begin begin -> begin(begin, snapshot);
      case TransactionCommand.Stage stage -> stage(stage, snapshot);
      case TransactionCommand.PreCommit(long id, List<Long> attempts) ->
          put(open(id, snapshot).precommitting(attempts), snapshot);
      case TransactionCommand.Renew(long id) -> put(open(id, snapshot).renewed(), snapshot);
      case TransactionCommand.Abort(Transaction transaction) ->
          abort(transaction, Phase.ABORTED, snapshot);
      case TransactionCommand.Abandon(Transaction transaction) ->
          snapshot.transactions().find(transaction.id()).filter(it -> it.renewals() > 0).isPresent()
              ? snapshot
              : abort(transaction, Phase.ABORTED, snapshot);
      case TransactionCommand.TimeOut(long id, long renewals) ->
          snapshot
              .transactions()
              .find(id)
              .filter(open -> open.renewals() == renewals)
              .map(open -> abort(open.transaction(), Phase.TIMED_OUT, snapshot))
              .orElse(snapshot);
      case TransactionCommand.AgeLabels(long ageMillis) -> {
        labels.age(ageMillis);
        yield snapshot;
      }
    };
  }

  /** Fails unless the loads may all commit. */
  void checkCommits(List<LabelCommit> commits, Snapshot snapshot) {
    Map<Transaction.Key, Transaction> earlier = new HashMap<>();
    for (LabelCommit commit : commits) {
      Transaction transaction = commit.transaction();
      List<Long> attempts = commit.attempts();
      if (attempts == null) {
        admit(transaction, snapshot);
      } else {
        var _ = open(transaction.id(), snapshot).choose(attempts);
      }
      Transaction twin = earlier.put(transaction.key(), transaction);
      if (twin != null) {
        throw Standing.of(twin, Phase.RUNNING).refuse(transaction, snapshot);
      }
    }
  }

  /** Records a commit that has been checked, and whose rows the snapshot has. */
  Snapshot committed(LabelCommit commit, Snapshot snapshot) {
    Transaction transaction = commit.transaction();
    labels.add(transaction.key(), Standing.of(commit));
    if (commit.attempts() == null) {
      return snapshot;
    }
    labels.add(Standing.of(commit));
    return snapshot.with(snapshot.transactions().without(transaction));
  }

  /** Fails if a transaction that the log has not seen open may not have its label. */
  private void admit(Transaction transaction, Snapshot snapshot) {
    Standing ended = labels.find(transaction.id()).orElse(null);
    if (ended != null) {
      throw ended.refuseStep();
    }
    // This check, and no other, is what makes a label commit at most once.
    Standing holder = standing(transaction.key(), snapshot).orElse(null);
    if (holder != null && holder.holdsLabel()) {
      throw holder.refuse(transaction, snapshot);
    }
  }

  private Snapshot begin(TransactionCommand.Begin begin, Snapshot snapshot) {
    Transaction transaction = begin.transaction();
    admit(transaction, snapshot);
    var _ = snapshot.sameTable(transaction.table(), transaction.tableId());
    if (snapshot.transactions().all().size() >= MAX_OPEN) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "At most " + MAX_OPEN + " transactions may be open. Commit or abort some.");
    }
    return put(new OpenTransaction(transaction, begin.terms(), List.of(), false, 0), snapshot);
  }

  private Snapshot stage(TransactionCommand.Stage stage, Snapshot snapshot) {
    OpenTransaction open = open(stage.transactionId(), snapshot).staging(stage.attempt());
    TableState table = snapshot.sameTable(open.transaction().table(), open.transaction().tableId());
    List<SegmentRef> segments = stage.attempt().segments();
    return put(
        open, Admission.admit(snapshot, table.descriptor(), segments, List.of(), stage.receipts()));
  }

  private Snapshot abort(Transaction transaction, Phase phase, Snapshot snapshot) {
    Optional<Standing> last = labels.find(transaction.key());
    Standing ended =
        labels
            .find(transaction.id())
            .or(() -> last.filter(standing -> standing.transactionId() == transaction.id()))
            .orElse(null);
    if (ended != null) {
      throw ended.refuseAbort();
    }
    Standing aborted = Standing.of(transaction, phase);
    labels.add(aborted);
    if (last.filter(Standing::holdsLabel).isEmpty()) {
      labels.add(transaction.key(), aborted);
    }
    OpenTransactions open = snapshot.transactions();
    OpenTransaction ending = open.find(transaction.id()).orElse(null);
    if (ending == null) {
      return snapshot.with(open);
    }
    Snapshot next = snapshot.with(open.without(transaction));
    return ending.terms().creation() != null && next.findTable(transaction.table()).isPresent()
        ? next.without(transaction.table())
        : next;
  }

  private OpenTransaction open(long id, Snapshot snapshot) {
    return snapshot
        .transactions()
        .find(id)
        .orElseThrow(() -> labels.find(id).map(Standing::refuseStep).orElse(Standing.notFound(id)));
  }

  private static Snapshot put(OpenTransaction open, Snapshot snapshot) {
    return snapshot.with(snapshot.transactions().with(open));
  }
}
