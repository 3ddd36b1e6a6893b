package dev.stele.trino.table;

import dev.stele.api.plan.Aggregate;
import dev.stele.api.plan.Filter;
import dev.stele.api.plan.Join;
import dev.stele.api.plan.Limit;
import dev.stele.api.plan.Plan;
import dev.stele.api.plan.Project;
import dev.stele.api.plan.Scan;
import dev.stele.api.plan.Sort;
import dev.stele.api.plan.Union;
import dev.stele.api.plan.Values;
import java.util.List;
import java.util.stream.IntStream;

/** Writes a plan on one line, from its scans upward, for Trino's EXPLAIN. */
final class PlanSummary {
  private PlanSummary() {}

  static String of(Plan plan) {
    return switch (plan) {
      case Scan scan -> scan.table().toString();
      case Values values -> "values=" + values.rows().size();
      case Filter filter -> of(filter.input()) + " predicate=" + filter.predicate();
      case Project project -> of(project.input()) + computed(project);
      case Aggregate aggregate ->
          of(aggregate.input()) + " groupBy=" + aggregate.keys() + " compute=" + aggregate.calls();
      case Sort sort ->
          of(sort.input()) + " sortOrder=" + sort.keys().stream().map(PlanSummary::key).toList();
      case Limit limit -> of(limit.input()) + " limit=" + limit.count();
      case Join join ->
          "(%s) %s join (%s) on %s"
              .formatted(of(join.left()), join.kind(), of(join.right()), join.condition());
      case Union union -> "union" + union.inputs().stream().map(PlanSummary::of).toList();
    };
  }

  private static String key(Sort.Key key) {
    return "%s:%s %s NULLS %s"
        .formatted(
            key.variable(),
            key.variable().type(),
            key.descending() ? "DESC" : "ASC",
            key.nullsFirst() ? "FIRST" : "LAST");
  }

  private static String computed(Project project) {
    List<String> computed =
        IntStream.range(0, project.outputs().size())
            .filter(i -> !project.outputs().get(i).equals(project.expressions().get(i)))
            .mapToObj(i -> project.outputs().get(i) + " := " + project.expressions().get(i))
            .toList();
    return computed.isEmpty() ? "" : " project=" + computed;
  }
}
