package dev.stele.engine.storage.compaction;

import dev.stele.engine.metadata.SegmentState;
import dev.stele.engine.storage.file.Tier;
import java.util.List;

/**
 * Neighbouring segments of one tablet to replace.
 *
 * @param tier where the new segments go
 */
record Job(Kind kind, List<SegmentState> inputs, Tier tier) {
  enum Kind {
    /** Sort and encode their rows again, under the table's current columns and indexes. */
    MERGE,
    /** Copy their bytes to another file. */
    COPY
  }

  long tabletId() {
    return inputs.getFirst().ref().tabletId();
  }
}
