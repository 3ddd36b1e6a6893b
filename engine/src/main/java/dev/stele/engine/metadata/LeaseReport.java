package dev.stele.engine.metadata;

import java.util.List;
import java.util.stream.Stream;

/**
 * The snapshots that a node reads or may come to read.
 *
 * @param leased the sequences of those that it has leased
 * @param latest the last that it has applied. It may lease this one, or any later one
 */
public record LeaseReport(List<Long> leased, long latest) {
  /** What must be assumed of a node that has not reported. */
  public static final LeaseReport EVERYTHING = new LeaseReport(List.of(), 0);

  public static final LeaseReport NOTHING = new LeaseReport(List.of(), Long.MAX_VALUE);

  /** The snapshots of either report. */
  public LeaseReport and(LeaseReport other) {
    return new LeaseReport(
        Stream.concat(leased.stream(), other.leased.stream()).distinct().toList(),
        Math.min(latest, other.latest));
  }
}
