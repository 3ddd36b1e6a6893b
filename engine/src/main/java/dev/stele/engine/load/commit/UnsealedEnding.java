package dev.stele.engine.load.commit;

import dev.stele.engine.load.route.LoadWriter;
import dev.stele.engine.metadata.Advance;
import dev.stele.engine.metadata.RoutineCommand;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.metadata.Transaction;
import dev.stele.engine.replication.Write;
import java.util.List;
import java.util.function.Supplier;

/** Shows a batch of messages to queries from this node alone, until it is sealed. */
record UnsealedEnding(
    Transaction transaction,
    Supplier<Write> writes,
    Submission submission,
    Supplier<Advance> advance)
    implements Ending {
  @Override
  public void finish(LoadWriter rows) {
    List<SegmentRef> written = rows.finish();
    try (Write write = writes.get()) {
      write.keepHere(written);
      write.submit(
          receipts ->
              submission.submit(new RoutineCommand.ShowRows(advance.get(), written, receipts)));
    }
  }

  @Override
  public boolean keepsFiles() {
    return submission.outcome() != Submission.Outcome.NOT_TAKEN;
  }
}
