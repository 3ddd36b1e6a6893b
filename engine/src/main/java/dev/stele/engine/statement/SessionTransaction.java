package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Scan;
import dev.stele.api.table.TableName;
import dev.stele.api.transaction.AttemptToken;
import dev.stele.api.transaction.TransactionHandle;
import dev.stele.api.transaction.TransactionOptions;
import dev.stele.engine.load.commit.Attempt;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.load.commit.LoadOptions;
import dev.stele.engine.load.commit.Transactions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A session's BEGIN, COMMIT and ROLLBACK. A transaction inserts into one table, and each INSERT is
 * an attempt of it. Whatever else could not be rolled back, or would not see its rows, is refused.
 * Thread-safe.
 */
final class SessionTransaction {
  private static final Logger LOG = LoggerFactory.getLogger(SessionTransaction.class);

  private volatile boolean allowed;
  private volatile boolean autoCommits = true;
  private volatile boolean begun;
  private volatile boolean readOnly;
  private volatile @Nullable Writes writes;

  private record Writes(
      Transactions transactions, TransactionHandle handle, List<AttemptToken> attempts) {}

  /** One that its client holds and will end. The tokens of new attempts go to the list. */
  static SessionTransaction of(
      Transactions transactions, TransactionHandle handle, List<AttemptToken> attempts) {
    SessionTransaction joined = new SessionTransaction();
    joined.begun = true;
    joined.writes = new Writes(transactions, handle, attempts);
    return joined;
  }

  /** Only a session that ends with its connection may, since no other node could go on with it. */
  void allow() {
    allowed = true;
  }

  boolean autoCommits() {
    return autoCommits;
  }

  boolean isOpen() {
    return begun || writes != null;
  }

  boolean isReadOnly() {
    return readOnly;
  }

  boolean hasWrites() {
    return writes != null;
  }

  /** Whether an INSERT waits for a COMMIT. */
  boolean defers() {
    return begun || !autoCommits;
  }

  void setReadOnly(boolean only) {
    requireAllowed(only);
    readOnly = only;
  }

  synchronized void setAutoCommit(boolean on) {
    requireAllowed(!on);
    if (on && !autoCommits) {
      commit();
    }
    autoCommits = on;
  }

  synchronized void begin() {
    requireAllowed(true);
    requireNoWrites("BEGIN");
    begun = true;
  }

  /** After a failure other than OUTCOME_UNKNOWN the transaction has been rolled back. */
  synchronized void commit() {
    Writes pending = end();
    if (pending != null) {
      try {
        pending.transactions().commit(pending.handle(), pending.attempts());
      } catch (SteleException e) {
        pending.transactions().abandon(pending.handle());
        throw e;
      }
    }
  }

  synchronized void rollBack() {
    Writes pending = end();
    try {
      if (pending != null) {
        pending.transactions().abort(pending.handle());
      }
    } catch (SteleException e) {
      LOG.debug("Nobody will commit {}, so it will time out", pending, e);
    }
  }

  /** Rolls back, and becomes as it was at the start. */
  synchronized void reset() {
    rollBack();
    autoCommits = true;
    readOnly = false;
  }

  /** Runs an INSERT as an attempt, which counts only if the work returns. */
  synchronized <T> T insert(
      TableName table,
      LoadOptions options,
      Transactions transactions,
      BiFunction<Load, Runnable, T> work) {
    if (options.label() != null
        || options.overwrites()
        || options.partitionIds() != null
        || options.mode() != LoadOptions.Mode.WHOLE_ROWS) {
      throw SteleException.notInTransaction(
          "an INSERT with a label, partitions, OVERWRITE or partial rows");
    }
    Writes open = writes;
    if (open == null) {
      open =
          new Writes(
              transactions,
              transactions.begin(table, TransactionOptions.DEFAULT),
              new ArrayList<>());
      writes = open;
    } else if (!open.handle().tableName().equals(table)) {
      throw SteleException.notInTransaction("an INSERT into a second table");
    }
    List<AttemptToken> attempts = open.attempts();
    try (Attempt attempt =
        transactions.openAttempt(
            table, open.handle().id(), options.columns(), false, options.zone())) {
      return work.apply(attempt.load(), () -> attempts.add(attempt.finish()));
    }
  }

  /** Fails if a plan reads the table that has rows waiting. */
  void requireSettled(Plan plan) {
    Writes open = writes;
    if (open != null) {
      if (plan instanceof Scan scan && scan.table().equals(open.handle().tableName())) {
        throw SteleException.notInTransaction(
            "a query of " + scan.table() + ", which would not see its new rows");
      }
      plan.inputs().forEach(this::requireSettled);
    }
  }

  /** Before any write. */
  void requireWritable() {
    if (readOnly) {
      throw new SteleException(ErrorCode.INVALID_TRANSACTION_STATE, "The session is READ ONLY.");
    }
  }

  void requireNoWrites(String what) {
    if (writes != null) {
      throw SteleException.notInTransaction(what + " after an INSERT");
    }
  }

  /** Before a write that could not be rolled back. */
  void requireAutoCommit(String what) {
    requireWritable();
    if (defers()) {
      throw SteleException.notInTransaction(what);
    }
  }

  private @Nullable Writes end() {
    Writes pending = writes;
    writes = null;
    begun = false;
    return pending;
  }

  private void requireAllowed(boolean needed) {
    if (needed && !allowed) {
      throw new SteleException(
          ErrorCode.NOT_SUPPORTED, "Only a connection to the MySQL port has transactions in SQL.");
    }
  }
}
