package dev.stele.engine.storage.compaction;

import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.storage.file.Tier;
import java.util.List;

/**
 * Neighbouring segments of one tablet, whose rows are to be sorted and encoded again under the
 * table's current columns and indexes.
 *
 * @param tier where this node puts the new segments
 */
record Job(List<SegmentState> inputs, Tier tier) {
  long tabletId() {
    return inputs.getFirst().ref().tabletId();
  }
}
