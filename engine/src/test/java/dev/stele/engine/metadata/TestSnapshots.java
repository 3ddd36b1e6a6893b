package dev.stele.engine.metadata;

import dev.stele.api.table.TableDescriptor;
import java.util.List;

/** Snapshots made without a log, for tests of what reads them. */
public final class TestSnapshots {
  private TestSnapshots() {}

  /** The next snapshot, whose only table has just these segments. */
  public static Snapshot next(Snapshot before, TableDescriptor table, List<SegmentRef> segments) {
    long version = before.sequence() + 1;
    TableState state = TableState.empty(table, version).apply(RowChange.adding(segments), version);
    return before.with(Database.empty(1, table.name().database()).with(state));
  }
}
