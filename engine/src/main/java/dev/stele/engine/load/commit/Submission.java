package dev.stele.engine.load.commit;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.metadata.Command;
import dev.stele.engine.metadata.Metadata;
import dev.stele.engine.metadata.Receipts;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.replication.Write;
import java.util.List;
import java.util.function.Function;

/** Gives the log the command that names some files, and remembers what came of it. */
final class Submission {
  private final Metadata metadata;
  private volatile Outcome outcome = Outcome.NOT_TAKEN;

  enum Outcome {
    /** The log has not taken the command and never will. Only then may the files go. */
    NOT_TAKEN,
    UNKNOWN,
    TAKEN
  }

  Submission(Metadata metadata) {
    this.metadata = metadata;
  }

  Outcome outcome() {
    return outcome;
  }

  /** Copies the segments that a command adds, and submits it with their receipts. */
  void submit(Write write, List<SegmentRef> added, Function<Receipts, Command> command) {
    write.copy(added);
    write.submit(receipts -> submit(command.apply(receipts)));
  }

  /** May be called again after a refusal. */
  void submit(Command command) {
    outcome = Outcome.UNKNOWN;
    try {
      metadata.submit(command);
      outcome = Outcome.TAKEN;
    } catch (SteleException e) {
      if (e.code() != ErrorCode.OUTCOME_UNKNOWN) {
        outcome = Outcome.NOT_TAKEN;
      }
      throw e;
    } catch (RuntimeException | Error e) {
      throw new SteleException(
          ErrorCode.OUTCOME_UNKNOWN, "The write may or may not have committed: " + e, e);
    }
  }
}
