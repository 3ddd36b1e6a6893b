package dev.stele.engine.exec.scan;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.exec.schedule.Execution;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.PerWorker;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.exec.schedule.Worker;
import dev.stele.engine.expression.ExpressionCompiler;
import dev.stele.engine.expression.RowFilter;
import dev.stele.engine.plan.physical.RuntimeFilterUse;
import dev.stele.engine.plan.physical.TableScan;
import dev.stele.engine.plan.prune.Constraints;
import dev.stele.engine.plan.prune.KeyRange;
import dev.stele.engine.plan.prune.Tablet;
import dev.stele.engine.plan.prune.TabletPruner;
import dev.stele.engine.plan.rewrite.Predicates;
import dev.stele.engine.source.Split;
import dev.stele.engine.source.SplitColumn;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Reads a table's blocks in parallel. A page is fetched only if a filter or an operator asks. */
public final class ScanOperator implements Operator {
  private final Execution execution;
  private final TableScan node;
  private final Predicate<Tablet> wanted;
  private final RuntimeFilters runtimeFilters;
  private final ScanReport report;
  private final boolean[] filtered;
  private final PerWorker<List<RowFilter>> predicates;

  /**
   * Scans some of the planned tablets.
   *
   * @param wanted says which
   */
  public ScanOperator(
      Execution execution,
      TableScan node,
      Predicate<Tablet> wanted,
      RuntimeFilters runtimeFilters) {
    this.execution = execution;
    this.node = node;
    this.wanted = wanted;
    this.runtimeFilters = runtimeFilters;
    this.report = new ScanReport(node);
    this.filtered = new boolean[node.outputs().size()];
    for (Expression predicate : node.predicates()) {
      Expressions.variables(predicate).forEach(v -> filtered[node.outputs().indexOf(v)] = true);
    }
    node.runtimeFilters().forEach(use -> filtered[node.outputs().indexOf(use.column())] = true);
    this.predicates =
        execution.perWorker(
            _ -> {
              ExpressionCompiler compiler = new ExpressionCompiler(node.outputs());
              return node.predicates().stream().map(compiler::filter).toList();
            });
  }

  public ScanReport report() {
    return report;
  }

  @Override
  public boolean run(Scope scope, Sink sink) {
    Map<RuntimeFilterUse, RuntimeFilter> built = new LinkedHashMap<>();
    for (RuntimeFilterUse use : node.runtimeFilters()) {
      RuntimeFilter filter = runtimeFilters.find(scope, use.id());
      if (filter != null) {
        built.put(use, filter);
      }
    }
    Morsels morsels = morsels(scope, built);
    PerWorker<FilterChain> chains = execution.perWorker(worker -> newChain(worker, built));
    boolean more =
        scope.forEach(
            morsels.size(),
            (worker, index) -> read(morsels, morsels.get(index), chains.get(worker), worker, sink));
    built.forEach((use, filter) -> report.removedBy(use).kind = filter.kind());
    return more;
  }

  private Morsels morsels(Scope scope, Map<RuntimeFilterUse, RuntimeFilter> built) {
    Morsels morsels = new Morsels();
    Constraints all = Constraints.NONE;
    if (node.pruning()) {
      for (int i = 0; i < node.predicates().size(); i++) {
        Constraints constraints = node.constraints().get(i);
        morsels.require(constraints, report.removedBy(node.predicates().get(i)).blocks);
        all = all.and(constraints);
      }
      for (Map.Entry<RuntimeFilterUse, RuntimeFilter> entry : built.entrySet()) {
        int columnId = node.scan().columnId(entry.getKey().column());
        Constraints constraints = Constraints.of(columnId, entry.getValue().values());
        morsels.require(constraints, report.removedBy(entry.getKey()).blocks);
        all = all.and(constraints);
      }
    }
    TableDescriptor table = node.source().descriptor();
    KeyRange keys = KeyRange.of(table, all);
    for (Tablet tablet : built.isEmpty() ? node.tablets() : TabletPruner.prune(table, all)) {
      if (scope.includes(tablet.bucket()) && wanted.test(tablet)) {
        report.tabletsRead.add(tablet);
        for (Split split : node.source().splits(tablet.id())) {
          morsels.add(split, keys.lower(), keys.upper(), report.blocksOutsideKeyRange);
        }
      }
    }
    return morsels;
  }

  private FilterChain newChain(Worker worker, Map<RuntimeFilterUse, RuntimeFilter> built) {
    FilterChain chain = new FilterChain();
    built.forEach(
        (use, filter) -> {
          // Keys that outnumber the table's rows would cost more to set up than they can save.
          if (filter.buildRows() <= node.source().rowCount()) {
            chain.add(
                filter.rowFilter(node.outputs().indexOf(use.column()), worker.scratch()),
                FilterChain.Freedom.OPTIONAL,
                report.removedBy(use).rows);
          }
        });
    for (int i = 0; i < node.predicates().size(); i++) {
      Expression predicate = node.predicates().get(i);
      chain.add(
          predicates.get(worker).get(i),
          Predicates.canFail(predicate) ? FilterChain.Freedom.FIXED : FilterChain.Freedom.MOVABLE,
          report.removedBy(predicate).rows);
    }
    return chain;
  }

  private boolean read(
      Morsels morsels, Morsels.Morsel morsel, FilterChain chain, Worker worker, Sink sink) {
    Split split = morsel.split();
    Scratch scratch = worker.scratch();
    Scratch.Mark mark = scratch.mark();
    for (int block = morsel.from(); block < morsel.to(); block++) {
      if (!morsels.mayMatch(split, block)) {
        continue;
      }
      List<VectorSource> pages = new ArrayList<>(filtered.length);
      for (int i = 0; i < filtered.length; i++) {
        SplitColumn column = split.column(node.scan().columnIds().get(i));
        // Filters can work on a packed page, but only if they are handed the page itself.
        pages.add(filtered[i] ? column.page(block) : new LatePage(column, block));
      }
      report.blocksRead.increment();
      report.rowsRead.add(split.rowCount(block));
      Batch batch = chain.apply(Batch.of(split.rowCount(block), pages, scratch));
      if (batch.size() > 0 && !sink.accept(worker, batch)) {
        return false;
      }
      scratch.release(mark);
    }
    return true;
  }

  private record LatePage(SplitColumn column, int block) implements VectorSource {
    @Override
    public Vector read(Scratch scratch) {
      return column.page(block).read(scratch);
    }

    @Override
    public Vector gather(int[] rows, int count, Scratch scratch) {
      return column.page(block).gather(rows, count, scratch);
    }
  }
}
