package dev.stele.api.error;

import dev.stele.api.table.LabelState;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A load was refused because another load into the same table holds or has committed its label. */
public final class LabelExistsException extends SteleException {
  private static final long serialVersionUID = 1L;

  /** Doris's connectors match this wording, which makes it the refusal's form on every wire. */
  private static final Pattern WORDED =
      Pattern.compile(
          "Label \\[(.*)] has already been used, relate to txn \\[(\\d{1,18})],"
              + " status \\[(PREPARE|PRECOMMITTED|COMMITTED|VISIBLE)].*");

  private final long transactionId;
  private final LabelState state;

  public LabelExistsException(String label, long transactionId, LabelState state) {
    super(
        ErrorCode.LABEL_EXISTS,
        "Label [%s] has already been used, relate to txn [%s], status [%s]. This load was skipped."
            .formatted(label, transactionId, state));
    this.transactionId = transactionId;
    this.state = state;
  }

  /** Gives a failure that travelled as a code and a message this type again, if it had it. */
  public static SteleException recognize(SteleException failure) {
    Matcher worded = WORDED.matcher(failure.getMessage());
    return failure.code() == ErrorCode.LABEL_EXISTS && worded.matches()
        ? new LabelExistsException(
            worded.group(1), Long.parseLong(worded.group(2)), LabelState.valueOf(worded.group(3)))
        : failure;
  }

  /** The transaction of the other load. */
  public long transactionId() {
    return transactionId;
  }

  /** The other load's state, which is running or committed. */
  public LabelState state() {
    return state;
  }

  /** The other load's state as Stream Load's {@code ExistingJobStatus} gives it. */
  public String existingJobStatus() {
    if (state == LabelState.PRECOMMITTED) {
      return state.name();
    }
    return state.isCommitted() ? "FINISHED" : "RUNNING";
  }
}
