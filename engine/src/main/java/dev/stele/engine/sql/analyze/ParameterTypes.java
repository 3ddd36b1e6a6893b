package dev.stele.engine.sql.analyze;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Learns the types of parameters that have no values yet. Each is bound to a NULL of its own, which
 * takes any type, and is told from the other NULLs by identity.
 */
final class ParameterTypes {
  private final List<Literal> standIns = new ArrayList<>();
  private final IdentityHashMap<Expression, DataType> types = new IdentityHashMap<>();

  ParameterTypes(int count) {
    for (int i = 0; i < count; i++) {
      standIns.add(Literal.nullOf(DataType.STRING));
      types.put(standIns.getLast(), DataType.STRING);
    }
  }

  List<Literal> standIns() {
    return standIns;
  }

  /** Notes the type that the expression's place asks for; false unless it is such a parameter. */
  boolean suggest(Expression expression, DataType type) {
    return types.replace(expression, type) != null;
  }

  List<DataType> types() {
    return standIns.stream().map(standIn -> types.getOrDefault(standIn, DataType.STRING)).toList();
  }
}
