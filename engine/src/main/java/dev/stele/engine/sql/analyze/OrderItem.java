package dev.stele.engine.sql.analyze;

import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Sort;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** An item of ORDER BY. Unless it says otherwise, NULL is the smallest value. */
record OrderItem(SqlNode value, boolean descending, boolean nullsFirst) {
  static OrderItem of(SqlNode node) {
    return switch (node.getKind()) {
      case DESCENDING -> new OrderItem(((SqlCall) node).operand(0), true, false);
      case NULLS_FIRST, NULLS_LAST -> {
        OrderItem item = of(((SqlCall) node).operand(0));
        yield new OrderItem(item.value, item.descending, node.getKind() == SqlKind.NULLS_FIRST);
      }
      default -> new OrderItem(node, false, true);
    };
  }

  Sort.Key key(Variable column) {
    return new Sort.Key(column, descending, nullsFirst);
  }
}
