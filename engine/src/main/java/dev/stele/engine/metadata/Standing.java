package dev.stele.engine.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.LabelExistsException;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.LabelState;
import dev.stele.api.table.TableName;
import java.util.List;
import java.util.UUID;

/**
 * How far a transaction has come.
 *
 * @param attemptsHash tells which attempts it committed
 * @param rows how many it wrote or deleted, if it committed
 */
public record Standing(long transactionId, long tableId, Phase phase, int attemptsHash, long rows) {
  /** The labels store these by position. */
  public enum Phase {
    RUNNING,
    PRECOMMITTED,
    COMMITTED,
    ABORTED,
    TIMED_OUT
  }

  public static Standing of(Transaction transaction, Phase phase) {
    return new Standing(transaction.id(), transaction.tableId(), phase, 0, 0);
  }

  static Standing of(LabelCommit commit) {
    Transaction transaction = commit.transaction();
    return new Standing(
        transaction.id(),
        transaction.tableId(),
        Phase.COMMITTED,
        commit.attempts() == null ? 0 : hash(commit.attempts()),
        commit.rows());
  }

  public LabelState state() {
    return switch (phase) {
      case RUNNING -> LabelState.PREPARE;
      case PRECOMMITTED -> LabelState.PRECOMMITTED;
      case COMMITTED -> LabelState.VISIBLE;
      case ABORTED, TIMED_OUT -> LabelState.ABORTED;
    };
  }

  /** Whether no other transaction may have its label. */
  public boolean holdsLabel() {
    return state() != LabelState.ABORTED;
  }

  public boolean hasCommitted(List<Long> attempts) {
    return phase == Phase.COMMITTED && attemptsHash == hash(attempts);
  }

  /** The error for another transaction that wants this one's label. */
  public SteleException refuse(Transaction other, Snapshot snapshot) {
    return other.tableId() == tableId
        ? new LabelExistsException(other.label(), transactionId, state())
        : mismatch(other.label(), other.table(), snapshot);
  }

  /** The error for a load into another table, under this one's label. */
  public SteleException mismatch(String label, TableName other, Snapshot snapshot) {
    String owner =
        snapshot
            .findTable(tableId)
            .map(table -> "table " + table.descriptor().name())
            .orElse("a table that has since been dropped");
    return new SteleException(
        ErrorCode.LABEL_MISMATCH,
        "Label [%s] belongs to a load into %s, so nothing was loaded into %s. Use another label."
            .formatted(label, owner, other));
  }

  /** The error for a step that this phase rules out. Doris's connectors match the wording. */
  public SteleException refuseStep() {
    return switch (phase) {
      case RUNNING -> error(ErrorCode.INVALID_TRANSACTION_STATE, "prepare, not pre-committed.");
      case PRECOMMITTED ->
          error(ErrorCode.INVALID_TRANSACTION_STATE, "pre-committed, so its attempts are fixed.");
      case COMMITTED ->
          error(ErrorCode.TRANSACTION_COMMITTED, "already visible, not pre-committed.");
      case ABORTED -> aborted("User Abort");
      case TIMED_OUT -> aborted("timeout by txn manager");
    };
  }

  /** The error for aborting a transaction that has ended. */
  public SteleException refuseAbort() {
    return phase == Phase.COMMITTED
        ? error(ErrorCode.TRANSACTION_COMMITTED, "already VISIBLE, could not abort.")
        : refuseStep();
  }

  public static SteleException notFound(long transactionId) {
    return new SteleException(
        ErrorCode.TRANSACTION_NOT_FOUND, "transaction [" + transactionId + "] not found");
  }

  /** Ids are close together, and so would often collide in {@link List#hashCode}. */
  private static int hash(List<Long> attempts) {
    return UUID.nameUUIDFromBytes(attempts.toString().getBytes(UTF_8)).hashCode();
  }

  private SteleException aborted(String reason) {
    return error(ErrorCode.TRANSACTION_ABORTED, "already aborted. abort reason: " + reason);
  }

  private SteleException error(ErrorCode code, String what) {
    return new SteleException(code, "transaction [" + transactionId + "] is " + what);
  }
}
