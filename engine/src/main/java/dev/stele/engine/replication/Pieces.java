package dev.stele.engine.replication;

import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.replication.SegmentReads.Range;
import java.util.ArrayList;
import java.util.List;

/** Cuts the bytes of some segments, end to end, into pieces that each fill one call. */
final class Pieces {
  private final List<SegmentRef> segments;
  private int index;
  private long offset;

  Pieces(List<SegmentRef> segments) {
    this.segments = segments;
  }

  /** Empty after the last piece. */
  List<Range> next() {
    List<Range> ranges = new ArrayList<>();
    for (int room = SegmentReads.PIECE_BYTES; room > 0 && index < segments.size(); ) {
      SegmentRef segment = segments.get(index);
      int length = (int) Math.min(room, segment.length() - offset);
      ranges.add(new Range(segment, offset, length));
      room -= length;
      offset += length;
      if (offset == segment.length()) {
        index++;
        offset = 0;
      }
    }
    return ranges;
  }
}
