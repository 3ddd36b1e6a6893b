package dev.stele.engine.exec.exchange;

import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.exec.schedule.Unit;
import dev.stele.engine.exec.schedule.Worker;
import dev.stele.engine.plan.fragment.Fragment;
import dev.stele.engine.plan.physical.Broadcast;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * A fragment's operators, on a backend or on the coordinator. Each worker takes a unit at a time.
 */
final class FragmentPipeline {
  private final Operator body;
  private final Operator root;
  private List<Unit> units = List.of();
  private Turn turn = (_, _, _) -> true;

  /** Surrounds a worker's run of one unit. */
  interface Turn {
    /** Runs the unit, which like this method returns false if no more rows are needed. */
    boolean take(Worker worker, int index, BooleanSupplier unit);
  }

  /**
   * Builds the operators.
   *
   * @param broadcasts gives the rows of each of the fragment's broadcasts, in their order
   */
  FragmentPipeline(
      Fragment fragment, OperatorFactory operators, List<? extends Operator> broadcasts) {
    List<Broadcast> leaves = fragment.broadcasts();
    for (int i = 0; i < leaves.size(); i++) {
      operators.substitute(leaves.get(i), broadcasts.get(i));
    }
    operators.foresee(fragment.root());
    body = operators.build(fragment.body(), true);
    operators.substitute(fragment.body(), this::runUnits);
    root = operators.build(fragment.root(), false);
  }

  /**
   * Builds the tables of the broadcast sides, and publishes their runtime filters. Call it once.
   */
  void prepare(Scope scope) {
    body.prepareForBuckets(scope);
  }

  /** Pushes the fragment's rows for some units. It may be called again for others. */
  boolean run(Scope scope, List<Unit> some, Turn around, Sink sink) {
    units = some;
    turn = around;
    return root.run(scope, sink);
  }

  private boolean runUnits(Scope scope, Sink sink) {
    return scope.forEach(
        units.size(),
        (worker, index) ->
            turn.take(worker, index, () -> body.run(scope.ofUnit(units.get(index), worker), sink)));
  }
}
