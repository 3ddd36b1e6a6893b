package dev.stele.trino.pushdown;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Project;
import dev.stele.api.type.DataType;
import dev.stele.trino.table.SteleColumnHandle;
import dev.stele.trino.table.SteleTableHandle;
import io.trino.spi.connector.ColumnHandle;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects the columns of a projection, and numbers the variables that a pushdown adds. */
final class Computations {
  private final Map<Variable, Expression> columns = new LinkedHashMap<>();
  private int nextId;

  Computations(SteleTableHandle table) {
    nextId = table.nextVariableId();
  }

  /** A plan with only the columns that Trino still knows of, which keeps estimates small. */
  static Plan narrowed(Plan plan, Collection<ColumnHandle> known) {
    List<Variable> kept = known.stream().map(Computations::variable).toList();
    List<Variable> outputs = plan.outputs().stream().filter(kept::contains).toList();
    return outputs.size() == plan.outputs().size() ? plan : Project.of(plan, outputs);
  }

  static Variable variable(ColumnHandle column) {
    return ((SteleColumnHandle) column).variable();
  }

  Variable fresh(String name, DataType type) {
    int id = nextId++;
    return new Variable(id, name + "#" + id, type);
  }

  /** The column that will hold a value: a variable itself, or else a new one. */
  Variable column(Expression value) {
    if (value instanceof Variable variable) {
      columns.put(variable, variable);
      return variable;
    }
    return columns.entrySet().stream()
        .filter(column -> column.getValue().equals(value))
        .map(Map.Entry::getKey)
        .findAny()
        .orElseGet(() -> newColumn(value));
  }

  /** A column of its own, even for a value that has one. */
  Variable newColumn(Expression value) {
    Variable column = fresh("computed", value.type());
    columns.put(column, value);
    return column;
  }

  /** The columns collected since the last call, computed from the input if any has to be. */
  Plan over(Plan input) {
    Project project =
        new Project(input, List.copyOf(columns.keySet()), List.copyOf(columns.values()));
    columns.clear();
    return project.expressions().equals(project.outputs()) ? input : project;
  }
}
