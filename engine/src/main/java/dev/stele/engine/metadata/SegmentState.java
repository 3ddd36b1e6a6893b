package dev.stele.engine.metadata;

/**
 * A segment at one moment. Each of its rows is live, a tombstone or dead.
 *
 * @param deleted the rows that no read sees: the tombstones and the dead
 * @param tombstones those deleted rows that still stand for their key, so that a row with a lower
 *     sequence value cannot bring the key back. Whatever rewrites the segment keeps them
 */
public record SegmentState(SegmentRef ref, RowSet deleted, RowSet tombstones) {
  /** A segment whose rows are all live. */
  public static SegmentState of(SegmentRef ref) {
    return new SegmentState(ref, RowSet.EMPTY, RowSet.EMPTY);
  }

  public long liveRows() {
    return ref.rowCount() - deleted.size();
  }

  /** How many rows nothing needs any more. Every change to the segment raises it. */
  public long deadRows() {
    return deleted.size() - tombstones.size();
  }

  /** The rows that nothing needs any more. */
  public RowSet dead() {
    return deleted.minus(tombstones);
  }

  public boolean isDead(int row) {
    return deleted.contains(row) && !tombstones.contains(row);
  }

  /** The segment once these rows are dead. */
  public SegmentState without(RowSet rows) {
    return new SegmentState(ref, deleted.plus(rows), tombstones.minus(rows));
  }
}
