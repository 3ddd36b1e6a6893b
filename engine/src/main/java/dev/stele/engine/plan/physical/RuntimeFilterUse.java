package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Variable;

/** Rows may be dropped if their value in the column is not among the keys of runtime filter id. */
public record RuntimeFilterUse(int id, Variable column) {
  @Override
  public String toString() {
    return "RF" + id + " on " + column;
  }
}
