package dev.stele.api.table;

/** What became of the load that used a label, in Doris's terms. */
public enum LabelState {
  /** No load is known to have used the label. */
  UNKNOWN,
  /** A load holds the label and has not committed. */
  PREPARE,
  /** A transaction's rows are durable, and wait unseen for it to commit or abort. */
  PRECOMMITTED,
  /** The load committed. Stele makes it visible in the same step, so this state never lingers. */
  COMMITTED,
  /** The load committed, and queries see its rows. */
  VISIBLE,
  /** The load failed, and the label may be used again. */
  ABORTED;

  /** Whether the rows are loaded, and so must not be sent again. */
  public boolean isCommitted() {
    return this == COMMITTED || this == VISIBLE;
  }

  /** Whether a load holds the label, and may yet commit or abort. */
  public boolean isRunning() {
    return this == PREPARE || this == PRECOMMITTED;
  }
}
