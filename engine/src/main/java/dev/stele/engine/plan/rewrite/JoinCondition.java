package dev.stele.engine.plan.rewrite;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Operators;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.JoinKind;
import dev.stele.engine.expression.ExpressionCompiler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A join's condition, split into equalities that a hash table can look up and the rest.
 *
 * @param nullAware whether it is a MARK join's single equality, where NULL makes the mark NULL
 */
public record JoinCondition(List<Key> keys, Expression residual, boolean nullAware) {
  /** An equality between an expression over each side. */
  public record Key(Expression left, Expression right, boolean nullSafe) {}

  public static JoinCondition of(JoinKind kind, List<Expression> conjuncts, Set<Variable> left) {
    List<Key> keys = new ArrayList<>();
    List<Expression> residual = new ArrayList<>();
    boolean nullAware = false;
    for (Expression conjunct : conjuncts) {
      Key key = keyOf(Predicates.withoutIsTrue(conjunct), left);
      boolean threeValued = kind == JoinKind.MARK && Predicates.isCall(conjunct, Operators.EQUAL);
      if (key == null || (threeValued && conjuncts.size() > 1)) {
        residual.add(conjunct);
      } else {
        List<Expression> guards =
            residual.stream()
                .filter(each -> kind != JoinKind.MARK || Predicates.isCall(each, Operators.IS_TRUE))
                .filter(ExpressionCompiler::isDeterministic)
                .toList();
        keys.add(
            new Key(
                guarded(key.left(), guards, left::containsAll),
                guarded(key.right(), guards, read -> Collections.disjoint(left, read)),
                key.nullSafe()));
        nullAware = threeValued;
      }
    }
    return new JoinCondition(keys, Expressions.and(residual), nullAware);
  }

  public boolean hasResidual() {
    return !residual.equals(Literal.TRUE);
  }

  /** Keeps a key that can fail from the rows that earlier conjuncts on its side rule out. */
  private static Expression guarded(
      Expression key, List<Expression> earlier, Predicate<Set<Variable>> onItsSide) {
    if (!Predicates.canFail(key)) {
      return key;
    }
    List<Expression> guards =
        earlier.stream().filter(each -> onItsSide.test(Expressions.variables(each))).toList();
    return guards.isEmpty()
        ? key
        : new Call(
            Operators.CASE,
            List.of(Expressions.and(guards), key, Literal.nullOf(key.type())),
            key.type());
  }

  private static @Nullable Key keyOf(Expression conjunct, Set<Variable> left) {
    boolean nullSafe = Predicates.isCall(conjunct, Operators.NULL_SAFE_EQUAL);
    if (!(nullSafe || Predicates.isCall(conjunct, Operators.EQUAL))
        || !ExpressionCompiler.isDeterministic(conjunct)) {
      return null;
    }
    Call equality = (Call) conjunct;
    for (int first = 0; first < 2; first++) {
      Set<Variable> one = Expressions.variables(equality.argument(first));
      Set<Variable> other = Expressions.variables(equality.argument(1 - first));
      if (!one.isEmpty()
          && !other.isEmpty()
          && left.containsAll(one)
          && Collections.disjoint(left, other)) {
        return new Key(equality.argument(first), equality.argument(1 - first), nullSafe);
      }
    }
    return null;
  }
}
