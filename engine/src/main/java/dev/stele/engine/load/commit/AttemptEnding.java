package dev.stele.engine.load.commit;

import dev.stele.engine.load.route.LoadWriter;
import dev.stele.engine.metadata.OpenTransaction;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Transaction;
import dev.stele.engine.metadata.TransactionCommand;
import dev.stele.engine.replication.Write;
import java.util.List;
import java.util.function.Supplier;

/** Stages a load's segments as one attempt of an open transaction, which holds the label. */
record AttemptEnding(
    Transaction transaction,
    long attemptId,
    List<Integer> columnIds,
    Displacement displacement,
    Supplier<Write> writes,
    Submission submission)
    implements Ending {
  @Override
  public void finish(LoadWriter rows) {
    List<SegmentRef> written = rows.finish();
    OpenTransaction.Attempt attempt =
        new OpenTransaction.Attempt(attemptId, columnIds, written, displacement.deletions());
    try (Write write = writes.get()) {
      submission.submit(
          write,
          written,
          receipts -> new TransactionCommand.Stage(transaction.id(), attempt, receipts));
    }
  }

  @Override
  public boolean keepsFiles() {
    return submission.outcome() != Submission.Outcome.NOT_TAKEN;
  }
}
