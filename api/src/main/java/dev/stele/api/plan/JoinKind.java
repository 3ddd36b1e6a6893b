package dev.stele.api.plan;

/** Which rows a {@link Join} produces. */
public enum JoinKind {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  /** Each left row for which the condition is TRUE with some right row. */
  SEMI,
  /** Each left row for which the condition is TRUE with no right row. */
  ANTI,
  /**
   * Each left row, and a mark: the three-valued OR of the condition over all right rows. This is IN
   * as it stands, and EXISTS when the condition is never NULL.
   */
  MARK;

  public boolean outputsRight() {
    return this == INNER || this == LEFT || this == RIGHT || this == FULL;
  }

  /** Whether a left row that matches nothing is still produced. */
  public boolean keepsUnmatchedLeft() {
    return this == LEFT || this == FULL || this == ANTI || this == MARK;
  }

  /** Whether a right row that matches nothing is still produced. */
  public boolean keepsUnmatchedRight() {
    return this == RIGHT || this == FULL;
  }
}
