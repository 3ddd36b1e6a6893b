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
import java.util.stream.Stream;

/** What one scan read, and what each of its filters removed. Thread-safe. */
public final class ScanReport {
  /**
   * A report as it travels between nodes.
   *
   * @param counters the scan's own, then each filter's, then each index search's
   * @param kinds the forms in which each runtime filter was used
   * @param searches the names of the indexes of each search
   */
  public record Counts(
      List<Tablet> tablets, List<Long> counters, List<String> kinds, List<String> searches) {}

  private static final String NOT_BUILT = "not built";

  /** What one predicate or runtime filter removed. */
  static final class Removed {
    final LongAdder blocks = new LongAdder();
    final LongAdder rows = new LongAdder();
    volatile String kind = NOT_BUILT;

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
  final LongAdder blocksPastCutoff = new LongAdder();

  private final TableScan node;
  private final RuntimeFilters runtimeFilters;
  private final Map<Object, Removed> removed = new ConcurrentHashMap<>();
  private final Map<String, IndexUse> indexes = new ConcurrentSkipListMap<>();

  ScanReport(TableScan node, RuntimeFilters runtimeFilters) {
    this.runtimeFilters = runtimeFilters;
    this.node = node;
  }

  /** The lines that EXPLAIN ANALYZE shows under the scan. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    String parts =
        node.isExternal()
            ? "files=" + tabletsRead.size()
            : "partitions=%d tablets=%d"
                .formatted(
                    tabletsRead.stream().map(Tablet::partitionId).distinct().count(),
                    tabletsRead.size());
    lines.add("read: %s blocks=%s rows=%s".formatted(parts, blocksRead, rowsRead));
    if (runtimeFilters.removedTablets(node) > 0) {
      lines.add("runtime filters: removed files=" + runtimeFilters.removedTablets(node));
    }
    if (blocksOutsideKeyRange.sum() > 0) {
      lines.add("key range: removed blocks=" + blocksOutsideKeyRange);
    }
    if (blocksPastCutoff.sum() > 0) {
      lines.add("top-N: removed blocks=" + blocksPastCutoff);
    }
    indexes.forEach((names, use) -> lines.add(names + ": " + use));
    node.predicates().forEach(predicate -> lines.add(predicate + ": " + removedBy(predicate)));
    for (RuntimeFilterUse use : node.runtimeFilters()) {
      lines.add(use + " (" + removedBy(use).kind + "): " + removedBy(use));
    }
    return lines;
  }

  /** What has been counted so far. */
  public Counts counts() {
    List<String> searches = List.copyOf(indexes.keySet());
    return new Counts(
        List.copyOf(tabletsRead),
        counters(searches).stream().map(LongAdder::sum).toList(),
        node.runtimeFilters().stream().map(use -> removedBy(use).kind).toList(),
        searches);
  }

  /** Adds what the same scan did on another node. */
  public void add(Counts other) {
    tabletsRead.addAll(other.tablets());
    List<LongAdder> counters = counters(other.searches());
    for (int i = 0; i < counters.size(); i++) {
      counters.get(i).add(other.counters().get(i));
    }
    for (int i = 0; i < other.kinds().size(); i++) {
      if (!other.kinds().get(i).equals(NOT_BUILT)) {
        removedBy(node.runtimeFilters().get(i)).kind = other.kinds().get(i);
      }
    }
  }

  private List<LongAdder> counters(List<String> searches) {
    List<LongAdder> all =
        new ArrayList<>(List.of(blocksRead, rowsRead, blocksOutsideKeyRange, blocksPastCutoff));
    Stream.concat(node.predicates().stream(), node.runtimeFilters().stream())
        .distinct()
        .map(this::removedBy)
        .forEach(filter -> all.addAll(List.of(filter.blocks, filter.rows)));
    for (String names : searches) {
      IndexUse use = useOf(names);
      all.addAll(
          List.of(use.splitsAsked, use.splitsSearched, use.removed.blocks, use.removed.rows));
    }
    return all;
  }

  IndexUse useOf(String indexNames) {
    return indexes.computeIfAbsent(indexNames, _ -> new IndexUse());
  }

  /** The counters of one of the scan's predicates or runtime filters. */
  Removed removedBy(Object filter) {
    return removed.computeIfAbsent(filter, _ -> new Removed());
  }
}
