package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/**
 * A tablet's segments at one moment. A tablet that a commit leaves alone stays the same object.
 *
 * @param rowsVersion the commit sequence of the last change to its rows, which no compaction is
 * @param segments oldest rows first. Iterate over them rather than index them
 */
public record TabletState(long rowsVersion, PVector<SegmentState> segments) {
  public static final TabletState EMPTY = new TabletState(0, TreePVector.empty());

  public long liveRows() {
    return segments.stream().mapToLong(SegmentState::liveRows).sum();
  }

  public List<SegmentRef> refs() {
    return segments.stream().map(SegmentState::ref).toList();
  }

  /** Adds segments in the place of the first that goes, or else at the end. */
  TabletState replace(List<RowChange.Removal> removed, List<SegmentState> added) {
    if (removed.isEmpty()) {
      return new TabletState(rowsVersion, segments.plusAll(added));
    }
    Map<SegmentRef, Long> deadRows = new HashMap<>();
    removed.forEach(removal -> deadRows.put(removal.segment(), removal.deadRows()));
    List<SegmentState> kept = new ArrayList<>();
    int found = 0;
    for (SegmentState segment : segments) {
      Long expected = deadRows.get(segment.ref());
      if (expected == null) {
        kept.add(segment);
      } else if (expected != segment.deadRows()) {
        throw conflict();
      } else if (found++ == 0) {
        kept.addAll(added);
      }
    }
    if (found < removed.size()) {
      throw conflict();
    }
    return new TabletState(rowsVersion, TreePVector.from(kept));
  }

  /** The tablet once these rows are dead. Fails with CONFLICT if any is dead or gone already. */
  public TabletState minus(RowChange.Deletion deletion) {
    int index = indexOf(deletion.segment());
    SegmentState before = segments.get(index);
    SegmentState after = before.without(deletion.rows());
    if (after.deadRows() != before.deadRows() + deletion.rows().size()) {
      throw conflict();
    }
    return new TabletState(rowsVersion, segments.with(index, after));
  }

  TabletState changedAt(long version) {
    return new TabletState(version, segments);
  }

  public static SteleException conflict() {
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
