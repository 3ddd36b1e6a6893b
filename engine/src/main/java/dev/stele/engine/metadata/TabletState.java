package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.List;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/**
 * A tablet's segments at one moment. A tablet that a commit leaves alone stays the same object.
 *
 * @param rowsVersion the commit sequence of the last change to its rows, which no compaction is
 * @param segments in the order of their commits. Iterate over them rather than index them
 */
public record TabletState(long rowsVersion, PVector<SegmentState> segments) {
  static final TabletState EMPTY = new TabletState(0, TreePVector.empty());

  public long liveRows() {
    return segments.stream().mapToLong(SegmentState::liveRows).sum();
  }

  public List<SegmentRef> refs() {
    return segments.stream().map(SegmentState::ref).toList();
  }

  TabletState plus(SegmentState segment) {
    return new TabletState(rowsVersion, segments.plus(segment));
  }

  TabletState minus(RowChange.Deletion deletion) {
    int index = indexOf(deletion.segment());
    SegmentState before = segments.get(index);
    SegmentState after = before.without(deletion.rows());
    if (after.deadRows() != before.deadRows() + deletion.rows().size()) {
      throw conflict();
    }
    return new TabletState(rowsVersion, segments.with(index, after));
  }

  TabletState minus(RowChange.Removal removal) {
    int index = indexOf(removal.segment());
    if (segments.get(index).deadRows() != removal.deadRows()) {
      throw conflict();
    }
    return new TabletState(rowsVersion, segments.minus(index));
  }

  TabletState changedAt(long version) {
    return new TabletState(version, segments);
  }

  static SteleException conflict() {
    return new SteleException(
        ErrorCode.CONFLICT,
        "Another commit changed the same rows in the meantime. Nothing was changed; try again.");
  }

  private int indexOf(SegmentRef ref) {
    int index = 0;
    for (SegmentState segment : segments) {
      if (segment.ref().equals(ref)) {
        return index;
      }
      index++;
    }
    throw conflict();
  }
}
