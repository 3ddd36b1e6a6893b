package dev.stele.engine.exec.scan;

import dev.stele.api.expression.Variable;
import dev.stele.api.table.IndexDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.plan.physical.TableScan;
import dev.stele.engine.plan.prune.IndexPlanner;
import dev.stele.engine.plan.prune.IndexSearch;
import dev.stele.engine.plan.prune.ValueSet;
import dev.stele.engine.source.Split;
import dev.stele.engine.vector.Batch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The index searches of one scan, which narrow each split down to its candidates. */
final class IndexFilters {
  private static final int NO_PREDICATE = -1;

  private final TableScan node;
  private final ScanReport report;
  private final List<Step> steps;

  private record Step(IndexSearch search, int predicate, ScanReport.IndexUse use) {}

  /** The searches for a scan's own predicates. */
  IndexFilters(TableScan node, ScanReport report) {
    this(node, report, List.of());
    for (int i = 0; usesIndexes() && i < node.predicates().size(); i++) {
      int predicate = i;
      planner().plan(node.predicates().get(i)).ifPresent(search -> add(search, predicate));
    }
  }

  private IndexFilters(TableScan node, ScanReport report, List<Step> steps) {
    this.node = node;
    this.report = report;
    this.steps = new ArrayList<>(steps);
  }

  /** These searches, and one for a runtime filter's values if an index can find them. */
  IndexFilters with(Variable column, Supplier<ValueSet> values) {
    if (!usesIndexes()) {
      return this;
    }
    IndexFilters more = new IndexFilters(node, report, steps);
    planner().plan(column, values.get()).ifPresent(search -> more.add(search, NO_PREDICATE));
    return more;
  }

  /** The candidates in some blocks, of which there is at least one; null if no index was used. */
  @Nullable Candidates search(Split split, Split.BlockRange range) {
    if (steps.isEmpty()) {
      return null;
    }
    int last = range.to() - 1;
    RoaringBitmap rows =
        RoaringBitmap.bitmapOfRange(
            (long) range.from() * Batch.MAX_ROWS,
            (long) last * Batch.MAX_ROWS + split.rowCount(last));
    Candidates candidates = new Candidates(rows, new BitSet());
    int blocks = range.to() - range.from();
    boolean used = false;
    for (int i = 0; i < steps.size() && blocks > 0; i++) {
      Step step = steps.get(i);
      step.use().splitsAsked.increment();
      IndexSearch.Found found = step.search().search(split);
      if (found != null) {
        used = true;
        int rowsBefore = rows.getCardinality();
        int blocksBefore = blocks;
        rows.and(found.rows());
        blocks = candidates.blockCount();
        step.use().record(blocksBefore - blocks, rowsBefore - rows.getCardinality());
        if (found.exact() && step.predicate() != NO_PREDICATE) {
          candidates.settled().set(step.predicate());
        }
      }
    }
    return used ? candidates : null;
  }

  private boolean usesIndexes() {
    return node.indexes() && !node.source().descriptor().indexes().isEmpty();
  }

  private IndexPlanner planner() {
    return new IndexPlanner(node.source().descriptor(), node.scan());
  }

  private void add(IndexSearch search, int predicate) {
    String names = search.indexes().distinct().map(this::name).collect(Collectors.joining(", "));
    steps.add(new Step(search, predicate, report.useOf(names)));
  }

  private String name(IndexDescriptor index) {
    TableDescriptor table = node.source().descriptor();
    return index.kind() == IndexDescriptor.Kind.BLOOM
        ? "Bloom filter on " + table.column(index.columnId()).name()
        : "index " + index.name();
  }
}
