package dev.stele.engine.exec.scan;

import dev.stele.engine.plan.physical.RuntimeFilterUse;
import dev.stele.engine.plan.physical.TableScan;
import dev.stele.engine.plan.prune.Tablet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;

/** What one scan read, and what each of its filters removed. Thread-safe. */
public final class ScanReport {
  /** What one predicate or runtime filter removed. */
  static final class Removed {
    final LongAdder blocks = new LongAdder();
    final LongAdder rows = new LongAdder();
    volatile String kind = "not built";

    @Override
    public String toString() {
      return "removed blocks=" + blocks + " rows=" + rows;
    }
  }

  /** What the search of one index, or of several together, removed. */
  static final class IndexUse {
    final LongAdder splitsAsked = new LongAdder();
    private final LongAdder splitsSearched = new LongAdder();
    private final Removed removed = new Removed();

    void record(int blocks, int rows) {
      splitsSearched.increment();
      removed.blocks.add(blocks);
      removed.rows.add(rows);
    }

    @Override
    public String toString() {
      return "segments=" + splitsSearched + "/" + splitsAsked + " " + removed;
    }
  }

  final Set<Tablet> tabletsRead = ConcurrentHashMap.newKeySet();
  final LongAdder blocksRead = new LongAdder();
  final LongAdder rowsRead = new LongAdder();
  final LongAdder blocksOutsideKeyRange = new LongAdder();

  private final TableScan node;
  private final Map<Object, Removed> removed = new ConcurrentHashMap<>();
  private final Map<String, IndexUse> indexes = new ConcurrentSkipListMap<>();

  ScanReport(TableScan node) {
    this.node = node;
  }

  /** The lines that EXPLAIN ANALYZE shows under the scan. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "read: partitions=%d tablets=%d blocks=%s rows=%s"
            .formatted(
                tabletsRead.stream().map(Tablet::partitionId).distinct().count(),
                tabletsRead.size(),
                blocksRead,
                rowsRead));
    if (blocksOutsideKeyRange.sum() > 0) {
      lines.add("key range: removed blocks=" + blocksOutsideKeyRange);
    }
    indexes.forEach((names, use) -> lines.add(names + ": " + use));
    node.predicates().forEach(predicate -> lines.add(predicate + ": " + removedBy(predicate)));
    for (RuntimeFilterUse use : node.runtimeFilters()) {
      lines.add(use + " (" + removedBy(use).kind + "): " + removedBy(use));
    }
    return lines;
  }

  IndexUse useOf(String indexNames) {
    return indexes.computeIfAbsent(indexNames, _ -> new IndexUse());
  }

  /** The counters of one of the scan's predicates or runtime filters. */
  Removed removedBy(Object filter) {
    return removed.computeIfAbsent(filter, _ -> new Removed());
  }
}
