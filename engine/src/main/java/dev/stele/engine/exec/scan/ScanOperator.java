package dev.stele.engine.exec.scan;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Scan;
import dev.stele.engine.exec.schedule.Execution;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.PerWorker;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.exec.schedule.Unit;
import dev.stele.engine.exec.schedule.Worker;
import dev.stele.engine.exec.workload.Activity;
import dev.stele.engine.exec.workload.ScanTask;
import dev.stele.engine.expression.ExpressionCompiler;
import dev.stele.engine.expression.RowFilter;
import dev.stele.engine.plan.physical.RuntimeFilterUse;
import dev.stele.engine.plan.physical.TableScan;
import dev.stele.engine.plan.prune.KeyRange;
import dev.stele.engine.plan.prune.Tablet;
import dev.stele.engine.plan.rewrite.Predicates;
import dev.stele.engine.source.LiveBlock;
import dev.stele.engine.source.LiveSplit;
import dev.stele.engine.source.Split;
import dev.stele.engine.source.external.ExternalSource;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Scratch;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a table's blocks in parallel. A page is fetched only if a filter or an operator asks. */
public final class ScanOperator implements Operator {
  /** Files are opened this many at a time, so that a scan which stops early opens few. */
  private static final int FILES_PER_ROUND = 64;

  private final Execution execution;
  private final TableScan node;
  private final Predicate<Tablet> wanted;
  private final RuntimeFilters runtimeFilters;
  private final @Nullable Cutoff cutoff;
  private final ScanTask task;
  private final ScanReport report;
  private final IndexFilters indexes;
  private final BlockBatches batches;

  /** For blocks in which an index has settled a predicate, whose columns may not be needed. */
  private final BlockBatches lateBatches;

  private final int[] outputs;
  private final boolean wantsRowIds;
  private final PerWorker<List<RowFilter>> predicates;

  /** What a scan must know of a split that has deleted rows, or whose row ids it needs. */
  private record Origin(LiveSplit rows, long firstRowId) {}

  /** One worker's filters: for batches of live rows, and for those that have deleted ones too. */
  private record Chains(FilterChain plain, FilterChain masking) {}

  /**
   * Scans some of the planned tablets.
   *
   * @param wanted says which
   * @param cutoff that of a top-N which all the rows go to
   */
  public ScanOperator(
      Execution execution,
      TableScan node,
      Predicate<Tablet> wanted,
      RuntimeFilters runtimeFilters,
      @Nullable Cutoff cutoff) {
    this.cutoff = cutoff;
    this.execution = execution;
    this.node = node;
    this.wanted = wanted;
    this.runtimeFilters = runtimeFilters;
    this.task = taskOf(node, execution.activity());
    this.report = new ScanReport(node, runtimeFilters);
    node.source().countScan();
    boolean[] filtered = new boolean[node.outputs().size()];
    for (Expression predicate : node.predicates()) {
      Expressions.variables(predicate).forEach(v -> filtered[node.outputs().indexOf(v)] = true);
    }
    node.runtimeFilters().forEach(use -> filtered[node.outputs().indexOf(use.column())] = true);
    this.batches = new BlockBatches(node.scan().columnIds(), filtered);
    this.lateBatches = new BlockBatches(node.scan().columnIds(), new boolean[filtered.length]);
    this.indexes = new IndexFilters(node, report);
    this.outputs = IntStream.range(0, filtered.length).toArray();
    this.wantsRowIds = node.scan().columnIds().contains(Scan.ROW_ID);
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
    Morsels morsels = newMorsels(built);
    KeyRange keys = KeyRange.of(node.source().descriptor(), morsels.constraints());
    List<Tablet> tablets = tablets(scope);
    PerWorker<Map<BitSet, Chains>> bySettled = execution.perWorker(_ -> new HashMap<>());
    int round = node.isExternal() ? FILES_PER_ROUND : tablets.size();
    boolean more = true;
    for (int first = 0; more && first < tablets.size(); first += round) {
      List<Tablet> some = tablets.subList(first, Math.min(tablets.size(), first + round));
      IdentityHashMap<Split, Origin> origins = new IdentityHashMap<>();
      IntFunction<List<LiveSplit>> splits = open(scope, some);
      morsels.clear();
      for (int i = 0; i < some.size(); i++) {
        add(some.get(i), splits.apply(i), scope.unit(), keys, morsels, origins);
      }
      if (cutoff != null && scope.unit() == null) {
        morsels.orderFor(cutoff);
      }
      more =
          scope.forEachSplit(
              task,
              morsels.size(),
              (worker, index) -> {
                Morsels.Morsel morsel = morsels.get(index);
                Origin origin = origins.get(morsel.split());
                Chains chains =
                    bySettled
                        .get(worker)
                        .computeIfAbsent(morsel.settled(), set -> newChains(worker, built, set));
                return read(morsels, morsel, origin, chains, worker, sink);
              });
    }
    built.forEach((use, filter) -> report.removedBy(use).kind = filter.kind());
    return more;
  }

  /** System tables are exempt, so that a node under any load can say what that load is. */
  private static ScanTask taskOf(TableScan node, Activity activity) {
    Object table =
        node.source() instanceof ExternalSource external
            ? external.reference()
            : node.scan().table();
    List<Integer> columns = node.outputs().stream().map(Variable::id).toList();
    ScanTask.Key key = new ScanTask.Key(table.toString(), columns, node.isExternal());
    return node.isSystem() ? ScanTask.unlimited(key) : activity.task(key);
  }

  private Morsels newMorsels(Map<RuntimeFilterUse, RuntimeFilter> built) {
    IndexFilters searches = indexes;
    for (Map.Entry<RuntimeFilterUse, RuntimeFilter> entry : built.entrySet()) {
      searches = searches.with(entry.getKey().column(), entry.getValue()::values);
    }
    Morsels morsels = new Morsels(searches);
    if (node.pruning()) {
      for (int i = 0; i < node.predicates().size(); i++) {
        morsels.require(
            node.constraints().get(i), report.removedBy(node.predicates().get(i)).blocks);
      }
      built.forEach(
          (use, filter) ->
              morsels.require(filter.constraints(node, use), report.removedBy(use).blocks));
    }
    return morsels;
  }

  private List<Tablet> tablets(Scope scope) {
    Unit unit = scope.unit();
    Tablet only = unit == null ? null : unit.tablet();
    List<Tablet> chosen = new ArrayList<>();
    for (Tablet tablet : only != null ? List.of(only) : runtimeFilters.tabletsOf(node, scope)) {
      if (scope.includes(tablet.bucket()) && wanted.test(tablet)) {
        chosen.add(tablet);
      }
    }
    return chosen;
  }

  /** The splits of each tablet. To open a file takes reads, so all workers share in that. */
  private IntFunction<List<LiveSplit>> open(Scope scope, List<Tablet> tablets) {
    IntFunction<List<LiveSplit>> splits = index -> node.source().splits(tablets.get(index).id());
    if (!node.isExternal()) {
      return splits;
    }
    AtomicReferenceArray<List<LiveSplit>> opened = new AtomicReferenceArray<>(tablets.size());
    scope.forEachSplit(
        task,
        tablets.size(),
        (worker, index) -> {
          worker.lane().leaveCore();
          opened.set(index, splits.apply(index));
          return true;
        });
    return opened::get;
  }

  private void add(
      Tablet tablet,
      List<LiveSplit> splits,
      @Nullable Unit unit,
      KeyRange keys,
      Morsels morsels,
      IdentityHashMap<Split, Origin> origins) {
    report.tabletsRead.add(tablet);
    boolean numbered = wantsRowIds || unit != null;
    long rowId = numbered ? node.source().firstRowId(tablet.id()) : 0;
    for (LiveSplit rows : splits) {
      if (numbered || rows.liveRows() < rows.storedRows()) {
        origins.put(rows.split(), new Origin(rows, rowId));
      }
      int blocks = rows.split().blockCount();
      int from = unit == null ? 0 : blocksBefore(unit.from() - rowId, blocks);
      int to = unit == null ? blocks : blocksBefore(unit.to() - rowId, blocks);
      if (rows.liveRows() > 0 && from < to) {
        morsels.add(
            rows.split(), new Split.BlockRange(from, to), keys, report.blocksOutsideKeyRange);
      }
      rowId += rows.storedRows();
    }
  }

  /** How many of a split's blocks start before one of its rows, which may lie outside it. */
  private static int blocksBefore(long row, int blocks) {
    return Math.clamp(Math.ceilDiv(row, Batch.MAX_ROWS), 0, blocks);
  }

  private Chains newChains(
      Worker worker, Map<RuntimeFilterUse, RuntimeFilter> built, BitSet settled) {
    FilterChain plain = newChain(worker, built, settled);
    FilterChain masking = plain.copy();
    masking.add(new LiveRowFilter(), FilterChain.Freedom.MOVABLE, new LongAdder());
    return new Chains(plain, masking);
  }

  private FilterChain newChain(
      Worker worker, Map<RuntimeFilterUse, RuntimeFilter> built, BitSet settled) {
    FilterChain chain = new FilterChain();
    built.forEach(
        (use, filter) -> {
          // Keys that outnumber the table's rows would cost more to set up than they can save.
          if (filter.keys().size() <= node.source().rowCount()) {
            chain.add(
                filter.rowFilter(node.outputs().indexOf(use.column()), worker.scratch()),
                FilterChain.Freedom.OPTIONAL,
                report.removedBy(use).rows);
          }
        });
    for (int i = settled.nextClearBit(0);
        i < node.predicates().size();
        i = settled.nextClearBit(i + 1)) {
      Expression predicate = node.predicates().get(i);
      chain.add(
          predicates.get(worker).get(i),
          Predicates.canFail(predicate) ? FilterChain.Freedom.FIXED : FilterChain.Freedom.MOVABLE,
          report.removedBy(predicate).rows);
    }
    return chain;
  }

  private boolean read(
      Morsels morsels,
      Morsels.Morsel morsel,
      @Nullable Origin origin,
      Chains chains,
      Worker worker,
      Sink sink) {
    Split split = morsel.split();
    Candidates candidates = morsel.candidates();
    BlockBatches pages = morsel.settled().isEmpty() ? batches : lateBatches;
    Scratch scratch = worker.scratch();
    Scratch.Mark mark = scratch.mark();
    for (int block = morsel.from(); block < morsel.to(); block++) {
      LiveBlock live = origin == null ? null : origin.rows().block(block);
      if ((live != null && live.liveRows() == 0) || !morsels.mayMatch(split, block)) {
        continue;
      }
      if (cutoff != null && cutoff.excludes(split.column(cutoff.columnId()).zoneMap(block))) {
        report.blocksPastCutoff.increment();
        continue;
      }
      // A sink that had to wait has given the slot up.
      worker.lane().holdSplit(task);
      report.blocksRead.increment();
      report.rowsRead.add(live == null ? split.rowCount(block) : live.liveRows());
      long firstRowId = origin == null ? 0 : origin.firstRowId() + (long) block * Batch.MAX_ROWS;
      worker.moveTo(firstRowId + split.rowCount(block));
      Batch batch;
      if (live != null && !wantsRowIds && candidates == null && live.isWorthPacking()) {
        batch = chains.plain().apply(batches.packed(live, scratch));
      } else {
        Batch stored = pages.stored(split, block, firstRowId, scratch);
        Batch marked = live == null ? stored : LiveRowFilter.mark(stored, live);
        Batch chosen = candidates == null ? marked : candidates.select(marked, block);
        batch =
            live == null
                ? chains.plain().apply(chosen)
                : chains.masking().apply(chosen).project(outputs);
      }
      if (batch.size() > 0 && !sink.accept(worker, batch)) {
        return false;
      }
      scratch.release(mark);
    }
    return true;
  }
}
