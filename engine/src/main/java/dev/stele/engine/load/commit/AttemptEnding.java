package dev.stele.engine.load.commit;

import dev.stele.engine.metadata.OpenTransaction;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Transaction;
import dev.stele.engine.metadata.TransactionCommand;
import java.util.List;

/** Stages a load's segments as one attempt of an open transaction. */
record AttemptEnding(
    Transaction transaction, long attemptId, List<Integer> columnIds, Submission submission)
    implements Ending {
  @Override
  public void finish(List<SegmentRef> written) {
    OpenTransaction.Attempt attempt = new OpenTransaction.Attempt(attemptId, columnIds, written);
    submission.submit(new TransactionCommand.Stage(transaction.id(), attempt));
  }

  @Override
  public boolean keepsFiles() {
    return submission.outcome() != Submission.Outcome.NOT_TAKEN;
  }

  @Override
  public void close() {
    // The transaction holds the label, and goes on without an attempt that nobody names.
  }
}
