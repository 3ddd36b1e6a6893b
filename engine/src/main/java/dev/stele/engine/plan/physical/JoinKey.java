package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Expression;
import java.util.OptionalInt;

/**
 * An equality that a hash join looks up.
 *
 * @param filterId the runtime filter that the build side's values feed, if some scan uses it
 */
public record JoinKey(Expression probe, Expression build, boolean nullSafe, OptionalInt filterId) {
  @Override
  public String toString() {
    String equality = probe + (nullSafe ? " <=> " : " = ") + build;
    return filterId.isPresent() ? equality + " (RF" + filterId.getAsInt() + ")" : equality;
  }
}
