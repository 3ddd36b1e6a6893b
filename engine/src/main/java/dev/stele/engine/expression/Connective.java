package dev.stele.engine.expression;

import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;

/**
 * The three-valued result of AND or OR. A term sees only the rows that no earlier term decided.
 *
 * @param decisive the value of a term that decides a row: false for AND and true for OR
 */
record Connective(List<Evaluator> terms, boolean decisive) implements Evaluator {
  @Override
  public Vector evaluate(Batch batch) {
    int size = batch.size();
    long decided = decisive ? 1 : 0;
    long[] result = batch.scratch().longs();
    boolean[] nulls = batch.scratch().booleans();
    Arrays.fill(nulls, 0, size, false);
    boolean anyNull = false;
    Remaining open = new Remaining(batch);
    for (int term = 0; term < terms.size() && open.count() > 0; term++) {
      LongVector value = (LongVector) terms.get(term).evaluate(open.batch());
      long[] values = value.values();
      int[] positions = open.positions();
      int[] undecided = open.buffer();
      int count = 0;
      for (int i = 0; i < value.size(); i++) {
        int row = positions[i];
        boolean decides = !value.isNull(i) && values[i] == decided;
        result[row] = decides ? decided : 1 - decided;
        nulls[row] = !decides && (nulls[row] || value.isNull(i));
        undecided[count] = i;
        count += decides ? 0 : 1;
      }
      anyNull |= value.nulls() != null;
      open.keep(undecided, count);
    }
    return new LongVector(size, result, anyNull ? nulls : null, 0, 1);
  }
}
