package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Project;
import dev.stele.api.plan.Scan;
import dev.stele.api.scan.PlanEstimate;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.exec.ResumableScan;
import dev.stele.engine.metadata.Snapshot;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.plan.check.PlanChecker;
import dev.stele.engine.plan.stats.PlanEstimates;
import dev.stele.engine.source.LiveSplit;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.vector.BatchStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Serves the typed plans of connectors at one snapshot, and checks each. The caller keeps the
 * snapshot leased for as long as it uses this or its streams.
 */
public final class SnapshotReader {
  private final StatementScope scope;
  private final UnaryOperator<Literal> literals;

  /**
   * A tablet that has live rows.
   *
   * @param firstRowId the ids of its stored rows follow from this
   */
  public record Extent(long tablet, int bucket, long firstRowId, long storedRows) {}

  /**
   * What pruning leaves of a table.
   *
   * @param extents in order of row id
   * @param buckets how many each partition that is left has; 0 if they differ, or none is left
   */
  public record Pruned(List<Extent> extents, int buckets, int skippedTablets) {}

  SnapshotReader(StatementScope scope, UnaryOperator<Literal> literals) {
    this.scope = scope;
    this.literals = literals;
  }

  public Snapshot snapshot() {
    return scope.snapshot();
  }

  /** The tables that have this name in any letter case. */
  public List<TableDescriptor> find(String database, String table) {
    return snapshot().databases().entrySet().stream()
        .filter(entry -> lower(entry.getKey()).equals(lower(database)))
        .flatMap(entry -> entry.getValue().tables().values().stream())
        .map(TableState::descriptor)
        .filter(found -> lower(found.name().table()).equals(lower(table)))
        .filter(found -> scope.rights().sees(found.name()))
        .toList();
  }

  public PlanEstimate estimate(Plan plan) {
    int backends = Math.max(1, snapshot().cluster().backends().size());
    return PlanEstimates.of(
        check(plan),
        scope.tables(),
        new PlanEstimate.Capacity(backends, scope.queries().memoryLimit()));
  }

  /** Empty if the plan does more than filter and project one table. */
  public Optional<Pruned> prune(Plan plan) {
    Plan checked = check(plan);
    return checked
        .onlyScan()
        .map(scan -> prune(scan, Set.copyOf(scope.planWithoutViews(checked).localTablets())));
  }

  /**
   * Whether {@link #open} would find a plan's rows in a materialized view, as a read of tablets
   * never does. It leaves the columns aside, since a connector may settle later which it wants.
   */
  public boolean filtersByView(Plan plan) {
    Plan checked = check(plan);
    return checked.onlyScan().filter(this::hasViews).isPresent()
        && scope.plan(Project.of(checked, List.of())).readsView();
  }

  /** All of a plan's rows. */
  public BatchStream open(Plan plan) {
    return scope.plan(readable(plan)).open();
  }

  /** The rows that come from some tablets and have ids from {@code from} to before {@code to}. */
  public ResumableScan scan(Plan plan, List<Long> tablets, long from, long to) {
    Plan checked = readable(plan);
    Scan scan =
        checked
            .onlyScan()
            .orElseThrow(
                () -> refusal("Only a plan that filters and projects one table has tablets"));
    if (from < 0 || to < 0) {
      throw refusal("Row ids are not negative, but the part is from " + from + " to " + to);
    }
    TableSource table = scope.tables().table(scan.table());
    Set<Long> foreign = new HashSet<>(tablets);
    table
        .descriptor()
        .partitions()
        .forEach(partition -> partition.tabletIds().forEach(foreign::remove));
    if (!foreign.isEmpty()) {
      throw refusal("Table %s has no tablets %s in this snapshot".formatted(scan.table(), foreign));
    }
    List<Long> ordered =
        tablets.stream().distinct().sorted(Comparator.comparingLong(table::firstRowId)).toList();
    return scope.planWithoutViews(checked).scan(ordered, from, to);
  }

  private Pruned prune(Scan scan, Set<Long> left) {
    TableSource table = scope.tables().table(scan.table());
    List<Extent> extents = new ArrayList<>();
    Set<Integer> bucketCounts = new HashSet<>();
    int skipped = 0;
    for (PartitionDescriptor partition : table.descriptor().partitions()) {
      List<Long> tablets = partition.tabletIds();
      for (int bucket = 0; bucket < tablets.size(); bucket++) {
        long tablet = tablets.get(bucket);
        if (!left.contains(tablet)) {
          skipped++;
          continue;
        }
        bucketCounts.add(tablets.size());
        List<LiveSplit> splits = table.splits(tablet);
        if (splits.stream().anyMatch(split -> split.liveRows() > 0)) {
          long rows = splits.stream().mapToLong(LiveSplit::storedRows).sum();
          extents.add(new Extent(tablet, bucket, table.firstRowId(tablet), rows));
        }
      }
    }
    extents.sort(Comparator.comparingLong(Extent::firstRowId));
    return new Pruned(
        extents, bucketCounts.size() == 1 ? bucketCounts.iterator().next() : 0, skipped);
  }

  private boolean hasViews(Scan scan) {
    return !scope.tables().table(scan.table()).descriptor().materializedViews().isEmpty();
  }

  private Plan check(Plan plan) {
    return PlanChecker.check(plan, Requirements.readable(scope.tables(), scope.rights()), literals);
  }

  private Plan readable(Plan plan) {
    Plan checked = check(plan);
    if (checked.outputs().isEmpty()) {
      throw refusal("A plan that is read needs an output. To count its rows, project a constant");
    }
    return checked;
  }

  private static SteleException refusal(String message) {
    return new SteleException(ErrorCode.INVALID_STATEMENT, message);
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
