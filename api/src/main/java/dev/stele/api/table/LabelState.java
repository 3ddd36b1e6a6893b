package dev.stele.api.table;

/** What became of the load that used a label, in Doris's terms. */
public enum LabelState {
  /** No load is known to have used the label. */
  UNKNOWN,
  /** A load holds the label and has not committed. */
  PREPARE,
  /** The load committed, and queries see its rows. */
  VISIBLE,
  /** The load failed, and the label may be used again. */
  ABORTED
}
