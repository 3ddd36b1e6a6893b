package dev.stele.engine.load.commit;

import dev.stele.engine.load.route.LoadWriter;
import dev.stele.engine.metadata.Advance;
import dev.stele.engine.metadata.Origin;
import dev.stele.engine.metadata.Transaction;
import java.util.function.Supplier;

/**
 * Commits a batch of messages together with its offsets, which stand in for a label.
 *
 * @param advance is asked once the last message has been read
 */
record BatchEnding(Transaction transaction, Committer committer, Supplier<Advance> advance)
    implements Ending {
  @Override
  public void finish(LoadWriter rows) {
    committer.commit(new Origin.Messages(advance.get()), rows.finish());
  }

  @Override
  public boolean keepsFiles() {
    return committer.outcome() != Submission.Outcome.NOT_TAKEN;
  }
}
