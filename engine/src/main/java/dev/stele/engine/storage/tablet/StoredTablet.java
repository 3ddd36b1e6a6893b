package dev.stele.engine.storage.tablet;

import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.source.Split;
import dev.stele.engine.storage.segment.Segment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** A tablet's segments at one moment. Thread-safe. */
final class StoredTablet {
  private final List<SegmentRef> refs;
  private final List<Segment> segments;
  private final List<Split> splits;
  private final long rowCount;

  /** By column id. Each covers the leading segments, and is extended when it is asked for. */
  private final Map<Integer, ColumnSummary> summaries = new ConcurrentHashMap<>();

  StoredTablet() {
    this(List.of(), List.of());
  }

  private StoredTablet(List<SegmentRef> refs, List<Segment> segments) {
    this.refs = refs;
    this.segments = segments;
    this.splits = Collections.unmodifiableList(segments);
    this.rowCount = segments.stream().mapToLong(Segment::rowCount).sum();
  }

  /** The tablet with these segments. It shares what is known of those that both start with. */
  StoredTablet with(List<SegmentRef> newRefs, Function<SegmentRef, Segment> opener) {
    if (newRefs.equals(refs)) {
      return this;
    }
    List<Segment> opened = new ArrayList<>(newRefs.size());
    Iterator<SegmentRef> known = refs.iterator();
    int shared = 0;
    for (SegmentRef ref : newRefs) {
      boolean same = shared == opened.size() && known.hasNext() && known.next().equals(ref);
      opened.add(same ? segments.get(shared++) : opener.apply(ref));
    }
    StoredTablet next = new StoredTablet(newRefs, opened);
    for (Map.Entry<Integer, ColumnSummary> summary : summaries.entrySet()) {
      if (summary.getValue().segments() <= shared) {
        next.summaries.put(summary.getKey(), summary.getValue());
      }
    }
    return next;
  }

  List<Split> splits() {
    return splits;
  }

  long rowCount() {
    return rowCount;
  }

  ColumnSummary summary(int columnId) {
    ColumnSummary summary = summaries.getOrDefault(columnId, ColumnSummary.EMPTY);
    for (Segment segment : segments.subList(summary.segments(), segments.size())) {
      summary = summary.plus(ColumnSummary.of(segment, columnId));
    }
    summaries.put(columnId, summary);
    return summary;
  }

  void evict() {
    segments.forEach(Segment::evict);
  }
}
