package dev.stele.api.expression;

import dev.stele.api.type.DataType;

/**
 * A column that flows through a plan.
 *
 * @param id unique within the plan; exactly one node defines each variable
 * @param name for people who read the plan
 */
public record Variable(int id, String name, DataType type) implements Expression {
  @Override
  public boolean equals(Object other) {
    return other instanceof Variable variable && id == variable.id;
  }

  @Override
  public int hashCode() {
    return id;
  }

  @Override
  public String toString() {
    return name;
  }
}
