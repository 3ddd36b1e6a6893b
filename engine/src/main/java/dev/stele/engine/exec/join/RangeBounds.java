package dev.stele.engine.exec.join;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.engine.expression.ExpressionCompiler;
import dev.stele.engine.expression.Projector;
import dev.stele.engine.plan.physical.HashJoin;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The inequalities of a join's condition that compare a number or a time of one side with one of
 * the other, compiled for one worker.
 *
 * @param capsBuild for each, whether the build side's value must be at most the probe side's, and
 *     not at least
 */
record RangeBounds(Projector probeSide, Projector buildSide, List<Boolean> capsBuild) {
  private static final int MOST = 2;

  /** None for a mark, which must also learn of the pairs whose condition is NULL. */
  static RangeBounds of(HashJoin node) {
    List<Expression> probe = new ArrayList<>();
    List<Expression> build = new ArrayList<>();
    List<Boolean> caps = new ArrayList<>();
    for (Expression conjunct : Expressions.conjuncts(node.residual())) {
      if (node.mode() == HashJoin.Mode.MARK
          || !(conjunct instanceof Call call)
          || !isInequality(call)) {
        continue;
      }
      boolean less = Set.of(Operators.LESS, Operators.LESS_OR_EQUAL).contains(call.function());
      for (int side = 0; side < 2 && caps.size() < MOST; side++) {
        if (readsOnly(call.argument(side), node.payload())
            && readsOnly(call.argument(1 - side), node.probe().outputs())) {
          build.add(call.argument(side));
          probe.add(call.argument(1 - side));
          caps.add(less == (side == 0));
        }
      }
    }
    return new RangeBounds(
        new ExpressionCompiler(node.probe().outputs()).projector(probe),
        new ExpressionCompiler(node.payload()).projector(build),
        caps);
  }

  /**
   * One side's values as longs in the same order. Null if one needs more bits, or fails: the rest
   * of the condition may be what keeps it from that row.
   */
  static @Nullable List<LongVector> evaluate(Projector side, Batch rows) {
    List<LongVector> columns = new ArrayList<>();
    try {
      Batch values = side.project(rows);
      for (int i = 0; i < values.columnCount(); i++) {
        if (values.column(i) instanceof Int128Vector) {
          return null;
        }
        columns.add(LongVector.sortable(values.column(i), rows.scratch()));
      }
    } catch (SteleException _) {
      return null;
    }
    return columns;
  }

  private static boolean isInequality(Call call) {
    return Set.of(
                Operators.LESS,
                Operators.LESS_OR_EQUAL,
                Operators.GREATER,
                Operators.GREATER_OR_EQUAL)
            .contains(call.function())
        && !call.argument(0).type().kind().isByteString()
        && ExpressionCompiler.isDeterministic(call);
  }

  private static boolean readsOnly(Expression value, List<Variable> columns) {
    Set<Variable> read = Expressions.variables(value);
    return !read.isEmpty() && columns.containsAll(read);
  }
}
