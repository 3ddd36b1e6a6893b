package dev.stele.trino.pushdown;

import static dev.stele.trino.SharedTrino.TRINO;

import dev.stele.trino.SharedTrino;
import dev.stele.trino.settings.PushdownSettings;
import io.trino.Session;
import io.trino.client.FailureException;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.optimizations.PlanNodeSearcher;
import io.trino.sql.planner.plan.ExchangeNode;
import io.trino.sql.planner.plan.OutputNode;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.testing.QueryFailedException;
import io.trino.testing.QueryRunner.MaterializedResultWithPlan;
import java.util.List;
import java.util.stream.Collectors;

/**
 * How a query ended.
 *
 * @param rows sorted, unless the query orders them; or else the name of its error code
 * @param leftToTrino the kinds of node with which Trino did more than pass rows on
 * @param scans the handles that it read
 */
record Outcome(List<String> rows, boolean failed, List<String> leftToTrino, String scans) {
  static Session withoutPushdown(Session session) {
    Session off = SharedTrino.with(session, "domain_pushdown_enabled", false);
    for (PushdownSettings kind : PushdownSettings.values()) {
      off = SharedTrino.with(off, kind.property(), false);
    }
    return off;
  }

  static Outcome of(Session session, String sql) {
    MaterializedResultWithPlan result;
    try {
      result = TRINO.executeWithPlan(session, sql);
    } catch (QueryFailedException e) {
      String code = ((FailureException) e.getCause()).getFailureInfo().getErrorInfo().getName();
      return new Outcome(List.of(code), true, List.of(), e.getMessage());
    }
    List<String> rows =
        result.result().getMaterializedRows().stream()
            .map(
                row ->
                    row.getFields().stream().map(String::valueOf).collect(Collectors.joining("|")))
            .toList();
    List<PlanNode> nodes =
        PlanNodeSearcher.searchFrom(result.queryPlan().orElseThrow().getRoot()).findAll();
    return new Outcome(
        sql.matches("(?s).*ORDER BY [^)]*") ? rows : rows.stream().sorted().toList(),
        false,
        nodes.stream()
            .filter(Outcome::works)
            .map(node -> node.getClass().getSimpleName())
            .distinct()
            .toList(),
        nodes.stream()
            .filter(TableScanNode.class::isInstance)
            .map(node -> ((TableScanNode) node).getTable().connectorHandle().toString())
            .collect(Collectors.joining("; ")));
  }

  boolean isAllPushed() {
    return !failed && leftToTrino.isEmpty();
  }

  private static boolean works(PlanNode node) {
    if (node instanceof ProjectNode project) {
      return !project.getAssignments().expressions().stream()
          .allMatch(value -> value instanceof Reference || value instanceof Constant);
    }
    return !(node instanceof TableScanNode
        || node instanceof OutputNode
        || node instanceof ExchangeNode);
  }
}
