package dev.stele.engine.exec.join;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Variable;
import dev.stele.engine.expression.Evaluator;
import dev.stele.engine.expression.ExpressionCompiler;
import dev.stele.engine.expression.Projector;
import dev.stele.engine.expression.RowFilter;
import dev.stele.engine.plan.physical.HashJoin;
import dev.stele.engine.plan.physical.JoinKey;
import java.util.ArrayList;
import java.util.List;

/**
 * A join's expressions, compiled for one worker.
 *
 * @param buildColumns gives the columns that the table stores
 */
record JoinExpressions(
    Projector probeKeys,
    Projector buildColumns,
    RowFilter residualFilter,
    Evaluator residualValue,
    RangeBounds ranges,
    NullRow nullBuildRow) {

  static JoinExpressions compile(HashJoin node) {
    List<Variable> pair = new ArrayList<>(node.probe().outputs());
    pair.addAll(node.payload());
    ExpressionCompiler pairs = new ExpressionCompiler(pair);
    boolean mark = node.mode() == HashJoin.Mode.MARK;
    return new JoinExpressions(
        new ExpressionCompiler(node.probe().outputs())
            .projector(node.keys().stream().map(JoinKey::probe).toList()),
        new ExpressionCompiler(node.build().outputs()).projector(storedColumns(node)),
        pairs.filter(mark ? Literal.TRUE : node.residual()),
        pairs.evaluator(mark ? node.residual() : Literal.TRUE),
        RangeBounds.of(node),
        new NullRow(node.mode().keepsUnmatchedProbeRows() ? node.payload() : List.of()));
  }

  /** The payload, followed by the keys that are not part of it. */
  static List<Expression> storedColumns(HashJoin node) {
    List<Expression> columns = new ArrayList<>(node.payload());
    node.keys().stream()
        .map(JoinKey::build)
        .filter(key -> !columns.contains(key))
        .forEach(columns::add);
    return columns;
  }
}
