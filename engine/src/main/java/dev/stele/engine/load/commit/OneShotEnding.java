package dev.stele.engine.load.commit;

import dev.stele.api.error.SteleException;
import dev.stele.engine.load.claim.Claims;
import dev.stele.engine.load.route.LoadWriter;
import dev.stele.engine.metadata.LabelCommit;
import dev.stele.engine.metadata.Transaction;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Commits a load in the only entry that it gives the log. Until then it has claimed its label. */
final class OneShotEnding implements Ending {
  private final Transaction transaction;
  private final Claims claims;
  private final Function<Interruption, Committer> committers;
  private final Interruption interruption;
  private final Committer committer;
  private final @Nullable GroupCommit groups;
  private Submission.Outcome ofGroup = Submission.Outcome.NOT_TAKEN;

  /**
   * An ending for a transaction that holds its claim.
   *
   * @param groups null unless the load's rows mean the same in one load with others
   */
  OneShotEnding(
      Transaction transaction,
      Claims claims,
      Function<Interruption, Committer> committers,
      Interruption interruption,
      @Nullable GroupCommit groups) {
    this.transaction = transaction;
    this.claims = claims;
    this.committers = committers;
    this.interruption = interruption;
    this.committer = committers.apply(interruption);
    this.groups = groups;
  }

  @Override
  public Transaction transaction() {
    return transaction;
  }

  @Override
  public void finish(LoadWriter rows) {
    long count = rows.rowCount() == 0 ? committer.deletedRows() : rows.rowCount();
    LabelCommit label = new LabelCommit(transaction, null, count);
    Runnable alone = () -> committer.commit(List.of(label), rows.finish());
    if (groups == null || !rows.isSmall() || !committer.mayShare()) {
      alone.run();
      return;
    }
    GroupCommit.Result result =
        groups.commit(
            committer.table(),
            new GroupCommit.Member(label, rows, interruption, alone, committers));
    ofGroup = result.outcome();
    SteleException failure = result.failure();
    if (ofGroup == Submission.Outcome.UNKNOWN && failure != null) {
      throw new SteleException(failure.code(), failure.getMessage(), failure);
    }
  }

  @Override
  public boolean keepsFiles() {
    return committer.outcome() != Submission.Outcome.NOT_TAKEN;
  }

  @Override
  public void close() {
    switch (keepsFiles() ? committer.outcome() : ofGroup) {
      case NOT_TAKEN -> claims.abort(transaction);
      case UNKNOWN -> claims.abandon(transaction);
      case TAKEN -> claims.release(transaction);
    }
  }
}
