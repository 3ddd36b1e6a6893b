package dev.stele.engine.metadata;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import java.util.List;

/** A step of a transaction short of its commit, which is a {@link DataCommand.ChangeRows}. */
@JsonSubTypes({
  @JsonSubTypes.Type(TransactionCommand.Begin.class),
  @JsonSubTypes.Type(TransactionCommand.Stage.class),
  @JsonSubTypes.Type(TransactionCommand.PreCommit.class),
  @JsonSubTypes.Type(TransactionCommand.Renew.class),
  @JsonSubTypes.Type(TransactionCommand.Abort.class),
  @JsonSubTypes.Type(TransactionCommand.Abandon.class),
  @JsonSubTypes.Type(TransactionCommand.TimeOut.class),
  @JsonSubTypes.Type(TransactionCommand.AgeLabels.class)
})
public sealed interface TransactionCommand extends Command {
  /** Opens a transaction, which holds its label until it ends. */
  record Begin(Transaction transaction, OpenTransaction.Terms terms)
      implements TransactionCommand {}

  /** Adds a finished attempt. */
  record Stage(long transactionId, OpenTransaction.Attempt attempt, Receipts receipts)
      implements TransactionCommand {}

  /** Fixes the attempts that count and their order, drops the others, and renews. */
  record PreCommit(long transactionId, List<Long> attempts) implements TransactionCommand {}

  /** Starts the timeout anew. */
  record Renew(long transactionId) implements TransactionCommand {}

  /** Ends a transaction, unless it has ended. */
  record Abort(Transaction transaction) implements TransactionCommand {}

  /**
   * Aborts a transaction that a node has given up, unless it has been renewed or pre-committed: a
   * client may rely on it then. It need not be open: a begin or a one-shot commit that is still on
   * its way to the log is refused from then on.
   */
  record Abandon(Transaction transaction) implements TransactionCommand {}

  /** Aborts a transaction if it is open and has been renewed exactly this often. */
  record TimeOut(long transactionId, long renewals) implements TransactionCommand {}

  /** Says that the cluster has kept labels for this long in all, and forgets the old ones. */
  record AgeLabels(long ageMillis) implements TransactionCommand {}
}
