package dev.stele.engine.load.commit;

import dev.stele.engine.load.claim.Claims;
import dev.stele.engine.metadata.LabelCommit;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Transaction;
import java.util.List;

/** Commits a load in the only entry that it gives the log. Until then it has claimed its label. */
record OneShotEnding(
    Transaction transaction, Committer committer, Displacement displacement, Claims claims)
    implements Ending {
  @Override
  public void finish(List<SegmentRef> written) {
    long rows = written.isEmpty() ? displacement.deletedRows() : Load.rowsIn(written);
    committer.commit(new LabelCommit(transaction, null, rows), written);
  }

  @Override
  public boolean keepsFiles() {
    return committer.outcome() != Submission.Outcome.NOT_TAKEN;
  }

  @Override
  public void close() {
    switch (committer.outcome()) {
      case NOT_TAKEN -> claims.abort(transaction);
      case UNKNOWN -> claims.abandon(transaction);
      case TAKEN -> claims.release(transaction);
    }
  }
}
