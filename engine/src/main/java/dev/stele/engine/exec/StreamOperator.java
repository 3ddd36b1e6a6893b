package dev.stele.engine.exec;

import dev.stele.engine.exec.schedule.Execution;
import dev.stele.engine.exec.schedule.Operator;
import dev.stele.engine.exec.schedule.PerWorker;
import dev.stele.engine.exec.schedule.Scope;
import dev.stele.engine.exec.schedule.Sink;
import dev.stele.engine.expression.ExpressionCompiler;
import dev.stele.engine.expression.RowFilter;
import dev.stele.engine.plan.physical.Projection;
import dev.stele.engine.plan.physical.Selection;
import dev.stele.engine.vector.Batch;
import java.util.function.UnaryOperator;

/** Turns each batch into another as it passes: a filter or a projection. */
final class StreamOperator implements Operator {
  private final Operator input;
  private final PerWorker<UnaryOperator<Batch>> steps;

  private StreamOperator(Operator input, PerWorker<UnaryOperator<Batch>> steps) {
    this.input = input;
    this.steps = steps;
  }

  static Operator filtering(Execution execution, Selection node, Operator input) {
    return new StreamOperator(
        input,
        execution.perWorker(
            _ -> {
              RowFilter filter = new ExpressionCompiler(node.outputs()).filter(node.predicate());
              return batch -> {
                int[] rows = batch.scratch().ints();
                return batch.filter(rows, filter.select(batch, rows));
              };
            }));
  }

  static Operator projecting(Execution execution, Projection node, Operator input) {
    return new StreamOperator(
        input,
        execution.perWorker(
            _ ->
                new ExpressionCompiler(node.input().outputs()).projector(node.expressions())
                    ::project));
  }

  @Override
  public boolean run(Scope scope, Sink sink) {
    return input.run(
        scope,
        (worker, batch) -> {
          Batch result = steps.get(worker).apply(batch);
          return result.size() == 0 || sink.accept(worker, result);
        });
  }

  @Override
  public void prepareForBuckets(Scope scope) {
    input.prepareForBuckets(scope);
  }
}
