package dev.stele.engine.sql.analyze;

import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/**
 * What a query can see of the queries around it.
 *
 * @param outer their columns
 * @param innermost the last of their common table expressions
 */
record Environment(Scope outer, @Nullable CommonTable innermost) {
  static final Environment TOP = new Environment(Scope.EMPTY, null);

  /** An item of a WITH clause, and what it can see, which includes the items before it. */
  record CommonTable(SqlWithItem item, Environment environment) {}

  /** The environment of a subquery that can see these columns. */
  Environment inside(Scope columns) {
    return new Environment(columns.orElse(outer), innermost);
  }

  Environment with(SqlWithItem item) {
    return new Environment(outer, new CommonTable(item, this));
  }

  @Nullable CommonTable commonTable(String name) {
    CommonTable table = innermost;
    while (table != null && !table.item().name.getSimple().equalsIgnoreCase(name)) {
      table = table.environment().innermost();
    }
    return table;
  }
}
