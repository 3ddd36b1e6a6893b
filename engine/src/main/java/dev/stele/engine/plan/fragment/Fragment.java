package dev.stele.engine.plan.fragment;

import dev.stele.engine.plan.physical.Broadcast;
import dev.stele.engine.plan.physical.Gather;
import dev.stele.engine.plan.physical.HashAggregate;
import dev.stele.engine.plan.physical.HashJoin;
import dev.stele.engine.plan.physical.PhysicalPlan;
import dev.stele.engine.plan.physical.RowLimit;
import dev.stele.engine.plan.physical.TableScan;
import dev.stele.engine.plan.physical.TopN;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * The part of a plan between a {@link Gather} and the {@link Broadcast}s beneath it. Its
 * <em>body</em> can run for any one tablet, or bucket, of the table that it streams. Above the body
 * there may be one node that reduces all that a backend has produced: a partial aggregate, a top-N
 * or a limit.
 */
public record Fragment(PhysicalPlan root) {
  public PhysicalPlan body() {
    return endsWhole() || root instanceof RowLimit ? root.inputs().getFirst() : root;
  }

  /** Whether no row comes out until a backend has done all of its share. */
  public boolean endsWhole() {
    return root instanceof TopN
        || (root instanceof HashAggregate aggregate
            && aggregate.step() == HashAggregate.Step.PARTIAL);
  }

  /** Whether the rows that stem from each scanned block come out before the next is read. */
  public boolean keepsBlockOrder() {
    return streamedPath().stream()
        .noneMatch(
            node ->
                node instanceof HashAggregate
                    || (node instanceof HashJoin join && join.mode().tracksBuildRows()));
  }

  /** Whether the body needs all tablets of a bucket together. */
  public boolean isBucketed() {
    return streamedPath().stream().anyMatch(PhysicalPlan::colocated);
  }

  /** The scan whose rows stream through the body. */
  public TableScan streamedScan() {
    return (TableScan) streamedPath().getLast();
  }

  /** Every node but the broadcasts, parents first. */
  public List<PhysicalPlan> nodes() {
    return walk(root).filter(node -> !(node instanceof Broadcast)).toList();
  }

  public List<TableScan> scans() {
    return all(TableScan.class);
  }

  public List<Broadcast> broadcasts() {
    return all(Broadcast.class);
  }

  /** Whether one of its own joins makes a runtime filter. */
  public boolean makesFilter(int id) {
    return all(HashJoin.class).stream()
        .flatMap(join -> join.keys().stream())
        .anyMatch(key -> key.filterId().equals(OptionalInt.of(id)));
  }

  private List<PhysicalPlan> streamedPath() {
    List<PhysicalPlan> path = new ArrayList<>(List.of(body()));
    while (!path.getLast().inputs().isEmpty()) {
      path.add(path.getLast().inputs().getFirst());
    }
    return path;
  }

  private <T> List<T> all(Class<T> kind) {
    return walk(root).filter(kind::isInstance).map(kind::cast).toList();
  }

  private static Stream<PhysicalPlan> walk(PhysicalPlan node) {
    return node instanceof Broadcast
        ? Stream.of(node)
        : Stream.concat(Stream.of(node), node.inputs().stream().flatMap(Fragment::walk));
  }
}
