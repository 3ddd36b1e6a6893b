package dev.stele.engine.expression;

import dev.stele.api.expression.Call;
import dev.stele.api.expression.Expression;
import dev.stele.api.expression.InList;
import dev.stele.api.expression.Literal;
import dev.stele.api.expression.Variable;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The parts that a list of expressions repeats, each of which is computed once for a batch. */
final class Subexpressions {
  private final Set<Expression> repeated = new HashSet<>();
  private final Map<Expression, Shared> compiled = new HashMap<>();
  private final List<Shared> shared = new ArrayList<>();

  Subexpressions(List<? extends Expression> expressions) {
    Set<Expression> seen = new HashSet<>();
    expressions.forEach(expression -> visit(expression, seen));
  }

  /** The operands of an expression. */
  static List<Expression> of(Expression expression) {
    return switch (expression) {
      case Call call -> call.arguments();
      case InList in -> List.of(in.value());
      case Variable _, Literal _ -> List.of();
    };
  }

  Evaluator share(Expression expression, Supplier<Evaluator> compiler) {
    if (repeated.isEmpty() || !repeated.contains(expression)) {
      return compiler.get();
    }
    Shared evaluator = compiled.get(expression);
    if (evaluator == null) {
      evaluator = new Shared(compiler.get());
      compiled.put(expression, evaluator);
      shared.add(evaluator);
    }
    return evaluator;
  }

  /** Drops the remembered values, whose scratch space may since have been released. */
  void forget() {
    for (Shared evaluator : shared) {
      evaluator.batch = null;
    }
  }

  private void visit(Expression expression, Set<Expression> seen) {
    if (of(expression).isEmpty()) {
      return;
    }
    if (seen.add(expression) || !ExpressionCompiler.isDeterministic(expression)) {
      of(expression).forEach(child -> visit(child, seen));
    } else {
      repeated.add(expression);
    }
  }

  /** An arm of a CASE sees a batch of its own, so it is never given another's rows. */
  private static final class Shared implements Evaluator {
    private final Evaluator evaluator;
    private @Nullable Batch batch;
    private @Nullable Vector value;

    Shared(Evaluator evaluator) {
      this.evaluator = evaluator;
    }

    @Override
    public Vector evaluate(Batch current) {
      if (value == null || current != batch) {
        value = evaluator.evaluate(current);
        batch = current;
      }
      return value;
    }
  }
}
