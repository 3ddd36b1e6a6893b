package dev.stele.api.plan;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Variable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins two inputs. It outputs the left columns, then the right ones or the mark if its kind has
 * them.
 *
 * @param mark the BOOLEAN that a MARK join adds; null for other kinds
 */
public record Join(
    JoinKind kind, Plan left, Plan right, Expression condition, @Nullable Variable mark)
    implements Plan {
  public Join {
    if ((kind == JoinKind.MARK) != (mark != null)) {
      throw new IllegalArgumentException("A join has a mark if, and only if, it is a MARK join");
    }
  }

  public static Join of(JoinKind kind, Plan left, Plan right, Expression condition) {
    return new Join(kind, left, right, condition, null);
  }

  @Override
  public List<Variable> outputs() {
    List<Variable> outputs = new ArrayList<>(left.outputs());
    if (kind.outputsRight()) {
      outputs.addAll(right.outputs());
    }
    if (mark != null) {
      outputs.add(mark);
    }
    return outputs;
  }

  @Override
  public List<Plan> inputs() {
    return List.of(left, right);
  }

  @Override
  public Plan withInputs(List<Plan> inputs) {
    return new Join(kind, inputs.get(0), inputs.get(1), condition, mark);
  }
}
