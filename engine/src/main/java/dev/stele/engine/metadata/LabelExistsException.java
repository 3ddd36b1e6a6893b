package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.LabelState;

/** A load was refused because another load into the same table holds or has committed its label. */
public final class LabelExistsException extends SteleException {
  private static final long serialVersionUID = 1L;

  private final long transactionId;
  private final LabelState state;

  LabelExistsException(String label, long transactionId, LabelState state) {
    // Doris's connectors match this wording.
    super(
        ErrorCode.LABEL_EXISTS,
        "Label [%s] has already been used, relate to txn [%s], status [%s]."
            .formatted(label, transactionId, state));
    this.transactionId = transactionId;
    this.state = state;
  }

  /** The transaction of the other load. */
  public long transactionId() {
    return transactionId;
  }

  /** PREPARE or VISIBLE. */
  public LabelState state() {
    return state;
  }

  /** The other load's state as Stream Load's {@code ExistingJobStatus} gives it. */
  public String existingJobStatus() {
    return state == LabelState.VISIBLE ? "FINISHED" : "RUNNING";
  }
}
