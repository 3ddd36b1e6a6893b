package dev.stele.engine.metadata;

import java.util.List;
import java.util.stream.Stream;

/**
 * How far a routine load job has come in one partition of its topic.
 *
 * @param leader the node that consumes it; 0 if none has been chosen
 * @param epoch rises whenever a consumer that is running must not commit again
 * @param sealed the rows up to here are in the table, on a quorum
 * @param shown the rows up to here are in queries' answers
 * @param unsealed the rows between the two, which only the node that wrote them holds
 */
public record JobPartition(
    int number,
    long leader,
    long epoch,
    Progress sealed,
    Progress shown,
    List<SegmentRef> unsealed) {
  /**
   * A place in a partition, and what became of the messages before it.
   *
   * @param offset of the next message
   * @param lastError why the latest bad row was left out; empty if none was
   */
  public record Progress(
      long offset,
      long loadedRows,
      long errorRows,
      long unselectedRows,
      long bytes,
      String lastError) {
    Progress at(long newOffset) {
      return new Progress(newOffset, loadedRows, errorRows, unselectedRows, bytes, lastError);
    }
  }

  public JobPartition {
    unsealed = List.copyOf(unsealed);
  }

  /** One that is about to start at an offset. */
  public static JobPartition at(int number, long offset) {
    Progress start = new Progress(offset, 0, 0, 0, 0, "");
    return new JobPartition(number, 0, 0, start, start, List.of());
  }

  public boolean isSealed() {
    return sealed.equals(shown);
  }

  JobPartition ledBy(long node) {
    return new JobPartition(number, node, epoch + 1, sealed, shown, unsealed);
  }

  /** Without its unsealed rows, and going on from an offset. */
  JobPartition restartedAt(long offset) {
    Progress start = sealed.at(offset);
    return new JobPartition(number, leader, epoch + 1, start, start, List.of());
  }

  JobPartition rewound() {
    return restartedAt(sealed.offset());
  }

  JobPartition showing(Progress end, List<SegmentRef> more) {
    List<SegmentRef> all = Stream.concat(unsealed.stream(), more.stream()).toList();
    return new JobPartition(number, leader, epoch, sealed, end, all);
  }

  JobPartition sealedAt(Progress end) {
    return new JobPartition(number, leader, epoch, end, end, List.of());
  }
}
