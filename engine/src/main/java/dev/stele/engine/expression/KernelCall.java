package dev.stele.engine.expression;

import dev.stele.engine.function.scalar.Arguments;
import dev.stele.engine.function.scalar.Condition;
import dev.stele.engine.function.scalar.Kernel;
import dev.stele.engine.function.scalar.Selections;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Vector;
import java.util.List;

/** A function whose arguments are all evaluated for every row. */
record KernelCall(Kernel kernel, List<Evaluator> operands, boolean propagatesNull)
    implements Evaluator {
  @Override
  public Vector evaluate(Batch batch) {
    return kernel.apply(arguments(batch));
  }

  /** Selects the rows for which a condition on the operands has the wanted value. */
  RowFilter filter(Condition condition, boolean wanted) {
    return (batch, out) -> {
      Arguments in = arguments(batch);
      int count = condition.select(in, out);
      if (!wanted) {
        count = Selections.complement(out, count, in.size(), out, in.scratch());
      }
      return Selections.dropNulls(out, count, in.nulls());
    };
  }

  private Arguments arguments(Batch batch) {
    Vector[] vectors = new Vector[operands.size()];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = operands.get(i).evaluate(batch);
    }
    return new Arguments(vectors, batch.size(), propagatesNull, batch.scratch());
  }
}
