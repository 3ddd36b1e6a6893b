package dev.stele.engine.load.commit;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.Overwriting;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.api.transaction.WriteMode;
import dev.stele.engine.load.claim.Claims;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.OpenTransaction;
import dev.stele.engine.metadata.Overwrite;
import dev.stele.engine.metadata.PartitionRules;
import dev.stele.engine.metadata.Privilege;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.metadata.Standing;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.metadata.Transaction;
import dev.stele.engine.metadata.TransactionCommand;
import dev.stele.engine.metadata.UserId;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One user's transactions, which the log records from their beginning, and which any node can take
 * a step further. A step that fails leaves the transaction as it was, and any may be repeated after
 * OUTCOME_UNKNOWN. Thread-safe.
 */
public final class Transactions {
  private final UserId user;
  private final BiConsumer<Privilege, TableName> guard;
  private final Metadata metadata;
  private final Claims claims;
  private final Loader loader;

  Transactions(
      UserId user,
      BiConsumer<Privilege, TableName> guard,
      Metadata metadata,
      Claims claims,
      Loader loader) {
    this.user = user;
    this.guard = guard;
    this.metadata = metadata;
    this.claims = claims;
    this.loader = loader;
  }

  /** Takes the label, or fails as a load does if it is in use. */
  public TransactionHandle begin(TableName name, TransactionOptions options) {
    return begin(name, options, ThreadLocalRandom.current().nextLong());
  }

  /** Begins a transaction, unless a request with this label and nonce has begun one already. */
  public TransactionHandle begin(TableName name, TransactionOptions options, long nonce) {
    return begin(name, options, nonce, null);
  }

  /** The same, for a table that may be a draft which the commit names. */
  public TransactionHandle begin(
      TableName name,
      TransactionOptions options,
      long nonce,
      OpenTransaction.@Nullable Creation creation) {
    metadata.sync();
    Snapshot snapshot = metadata.snapshot();
    guard.accept(Privilege.LOAD, name);
    OpenTransaction.Terms terms = terms(snapshot.table(name), options, nonce, creation);
    long databaseId = snapshot.database(name.database()).id();
    Optional<OpenTransaction> begun =
        Optional.ofNullable(options.label())
            .flatMap(label -> snapshot.transactions().find(new Transaction.Key(databaseId, label)))
            .filter(open -> open.terms().nonce() == nonce);
    if (begun.isPresent() && adopt(own(begun.get()))) {
      return begun.get().transaction().handle();
    }
    Transaction transaction = claims.claim(snapshot, name, options.label());
    Submission submission = new Submission(metadata);
    try {
      submission.submit(new TransactionCommand.Begin(transaction, terms));
    } finally {
      if (submission.outcome() == Submission.Outcome.UNKNOWN) {
        claims.abandon(transaction);
      } else {
        claims.release(transaction);
      }
    }
    return transaction.handle();
  }

  /**
   * Begins a writer's attempt, which the caller closes.
   *
   * @param columns the columns that the batches hold; none means the visible ones, in order
   * @param singleTablet as in {@link LoadOptions}
   */
  public Attempt openAttempt(TableName table, long id, List<String> columns, boolean singleTablet) {
    return openAttempt(table, id, columns, singleTablet, null);
  }

  /** The same, with the zone of {@link LoadOptions}. */
  public Attempt openAttempt(
      TableName table, long id, List<String> columns, boolean singleTablet, @Nullable ZoneId zone) {
    OpenTransaction open = open(find(table.database(), id));
    if (!open.transaction().table().equals(table)) {
      throw new SteleException(
          ErrorCode.INVALID_ARGUMENT,
          "Transaction %d writes to %s, not to %s."
              .formatted(id, open.transaction().table(), table));
    }
    if (open.precommitted()) {
      throw open.standing().refuseStep();
    }
    if (columns.equals(List.of(TransactionOptions.ROW_ID))) {
      Long edited = open.terms().editedSnapshot();
      if (edited == null) {
        throw new SteleException(
            ErrorCode.INVALID_ARGUMENT,
            "Transaction %d edits no snapshot, so it takes no row ids.".formatted(id));
      }
      return loader.beginAttempt(
          open.transaction(), LoadOptions.DEFAULT.onlyDeletingRows(), edited);
    }
    LoadOptions.Mode mode = LoadOptions.Mode.of(open.terms().mode());
    return loader.beginAttempt(
        open.transaction(),
        new LoadOptions(
            null, columns, mode, singleTablet, open.terms().partitionIds(), false, zone),
        null);
  }

  /** Fixes the attempts that count, and their order. The timeout starts anew. */
  public void preCommit(TransactionHandle handle, List<AttemptToken> attempts) {
    long id = open(find(handle)).id();
    metadata.submit(new TransactionCommand.PreCommit(id, ids(handle, attempts)));
  }

  /**
   * Makes the rows of these attempts visible, later ones replacing earlier ones, and drops all
   * others. Does nothing if the transaction has committed exactly these.
   */
  public void commit(TransactionHandle handle, List<AttemptToken> attempts) {
    List<Long> ids = ids(handle, attempts);
    try {
      commit(find(handle), ids);
    } catch (SteleException e) {
      if (e.code() != ErrorCode.TRANSACTION_COMMITTED) {
        throw e;
      }
      if (!logged(handle.id()).hasCommitted(ids)) {
        throw new SteleException(
            e.code(), "Transaction " + handle.id() + " has committed, but other attempts.", e);
      }
    }
  }

  /** Commits the attempts that were pre-committed. Fails in any other state, and says which. */
  public void commitPrepared(Standing found) {
    OpenTransaction open = open(found);
    if (!open.precommitted()) {
      throw open.standing().refuseStep();
    }
    commit(found, open.attemptIds());
  }

  /** Drops every attempt and frees the label. Does nothing if it has been aborted. */
  public void abort(TransactionHandle handle) {
    try {
      abort(find(handle));
    } catch (SteleException e) {
      if (e.code() != ErrorCode.TRANSACTION_ABORTED) {
        throw e;
      }
    }
  }

  /** Aborts a transaction. Fails if it has ended, and says how. */
  public void abort(Standing found) {
    OpenTransaction open =
        metadata
            .snapshot()
            .transactions()
            .find(found.transactionId())
            .orElseThrow(() -> latest(found).refuseAbort());
    metadata.submit(new TransactionCommand.Abort(own(open).transaction()));
  }

  /**
   * Aborts a transaction that its caller has given up, now or else as soon as the log answers,
   * unless a pre-commit gets there first.
   */
  public void abandon(TransactionHandle handle) {
    OpenTransaction open = metadata.snapshot().transactions().find(handle.id()).orElse(null);
    if (open != null) {
      Transaction transaction = own(open).transaction();
      try {
        metadata.submit(new TransactionCommand.Abandon(transaction));
      } catch (SteleException _) {
        claims.abandon(transaction);
      }
    }
  }

  /** Starts the timeout anew, and returns the state. */
  public LabelState renew(TransactionHandle handle) {
    OpenTransaction open = open(find(handle));
    metadata.submit(new TransactionCommand.Renew(open.id()));
    return open.standing().state();
  }

  /** The state of this very transaction, even if another has its label now. */
  public LabelState state(TransactionHandle handle) {
    metadata.sync();
    return metadata.standing(handle.id()).map(Standing::state).orElse(LabelState.UNKNOWN);
  }

  /** The transaction with this id. Fails with TRANSACTION_NOT_FOUND if the database has none. */
  public Standing find(String database, long id) {
    metadata.sync();
    if (metadata
        .snapshot()
        .transactions()
        .find(id)
        .filter(open -> !open.transaction().table().database().equals(database))
        .isPresent()) {
      throw Standing.notFound(id);
    }
    return logged(id);
  }

  /** The last transaction that the log knows to have had this label. */
  public Standing find(String database, String label) {
    metadata.sync();
    return metadata
        .standing(new Transaction.Key(metadata.snapshot().database(database).id(), label))
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.TRANSACTION_NOT_FOUND, "transaction not found, label=" + label));
  }

  /** Keeps a node that is unsure of the beginning from aborting it. False if it has done so. */
  private boolean adopt(OpenTransaction open) {
    try {
      metadata.submit(new TransactionCommand.Renew(open.id()));
      return true;
    } catch (SteleException e) {
      if (e.code() != ErrorCode.TRANSACTION_ABORTED) {
        throw e;
      }
      return false;
    }
  }

  private Standing find(TransactionHandle handle) {
    return find(handle.database(), handle.id());
  }

  private void commit(Standing found, List<Long> attempts) {
    // The lease keeps the staged files for the merge, even if the transaction ends meanwhile.
    try (SnapshotLease lease = metadata.lease()) {
      loader.commit(lease.snapshot(), open(found, lease.snapshot()), attempts);
    } catch (SteleException e) {
      // A commit that lost to another of the same transaction may have failed for any reason.
      Standing now = latest(found);
      throw now.state().isRunning() ? e : now.refuseStep();
    }
  }

  private OpenTransaction open(Standing found) {
    return open(found, metadata.snapshot());
  }

  private OpenTransaction open(Standing found, Snapshot snapshot) {
    OpenTransaction open =
        own(
            snapshot
                .transactions()
                .find(found.transactionId())
                .orElseThrow(() -> latest(found).refuseStep()));
    TableName table = open.transaction().table();
    OpenTransaction.Creation creation = open.terms().creation();
    if (creation != null) {
      table = TableName.internal(table.database(), creation.table());
      guard.accept(Privilege.CREATE, table);
      if (creation.replaced() != null) {
        guard.accept(Privilege.DROP, table);
      }
    }
    guard.accept(Privilege.LOAD, table);
    return open;
  }

  private Standing logged(long id) {
    return metadata.standing(id).orElseThrow(() -> Standing.notFound(id));
  }

  /** A one-shot load is known only by its label. */
  private Standing latest(Standing found) {
    return metadata.standing(found.transactionId()).orElse(found);
  }

  private OpenTransaction own(OpenTransaction open) {
    if (!open.terms().user().equals(user)) {
      throw new SteleException(
          ErrorCode.ACCESS_DENIED,
          "Transaction %d was begun by another user than %s.".formatted(open.id(), user.name()));
    }
    return open;
  }

  private OpenTransaction.Terms terms(
      TableState table,
      TransactionOptions options,
      long nonce,
      OpenTransaction.@Nullable Creation creation) {
    Long edited = options.editedSnapshot();
    if (edited != null) {
      if (options.mode() != WriteMode.WHOLE_ROWS) {
        throw new SteleException(
            ErrorCode.INVALID_ARGUMENT, "A transaction that edits a snapshot writes whole rows.");
      }
      var _ = loader.tableAt(edited, table.descriptor());
    }
    if (options.mode() != WriteMode.WHOLE_ROWS) {
      var _ = LoadColumns.of(table.descriptor(), List.of(), LoadOptions.Mode.of(options.mode()));
    }
    List<Long> partitionIds =
        options.partitions().isEmpty()
            ? null
            : PartitionRules.choose(table.descriptor(), options.partitions()).stream()
                .map(PartitionDescriptor::id)
                .toList();
    Overwriting rule = options.overwrite();
    Overwrite overwrite = rule == null ? null : Overwrite.of(table, partitionIds).following(rule);
    return new OpenTransaction.Terms(
        user,
        nonce,
        options.timeoutSeconds(),
        options.mode(),
        partitionIds,
        overwrite,
        edited,
        creation);
  }

  private static List<Long> ids(TransactionHandle handle, List<AttemptToken> attempts) {
    for (AttemptToken attempt : attempts) {
      if (attempt.transactionId() != handle.id()) {
        throw new SteleException(
            ErrorCode.INVALID_ARGUMENT,
            "Attempt %d is of transaction %d, not of %d. Nothing was committed."
                .formatted(attempt.attemptId(), attempt.transactionId(), handle.id()));
      }
    }
    return attempts.stream().map(AttemptToken::attemptId).toList();
  }
}
