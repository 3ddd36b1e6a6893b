package dev.stele.engine.exec.schedule;

import dev.stele.engine.plan.prune.Tablet;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a plan's work that one worker does in physical order: a stretch of one tablet, or of
 * one bucket in every partition. Positions are the row ids of the table that the plan streams, so
 * they mean the same on every node that reads the snapshot, whatever it prunes or has cached. A
 * block belongs to the stretch in which its first row lies.
 *
 * @param tablet null for a bucket
 * @param from the first position
 * @param to the position after the last
 */
public record Unit(int bucket, @Nullable Tablet tablet, long from, long to) {
  public static Unit ofBucket(int bucket) {
    return new Unit(bucket, null, 0, Long.MAX_VALUE);
  }

  public static Unit ofTablet(Tablet tablet, long from, long to) {
    return new Unit(tablet.bucket(), tablet, from, to);
  }

  /** What is left once everything before a position has been done. */
  public Unit resumedAt(long position) {
    return new Unit(bucket, tablet, position, to);
  }
}
