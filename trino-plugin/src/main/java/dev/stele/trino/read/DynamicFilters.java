package dev.stele.trino.read;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.expression.Literal;
import dev.stele.api.plan.Filter;
import dev.stele.api.plan.Plan;
import dev.stele.trino.table.SteleColumnHandle;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns dynamic filters into a filter on a plan. Trino tests the rows again, so it may be loose.
 */
final class DynamicFilters {
  private DynamicFilters() {}

  /**
   * The plan with a filter on top, and so above any limit in it.
   *
   * @param mostValues a longer list of values is widened to a range
   */
  static Plan apply(Plan plan, TupleDomain<ColumnHandle> filter, int mostValues) {
    if (filter.isNone()) {
      return new Filter(plan, Literal.FALSE);
    }
    List<Expression> predicates = new ArrayList<>();
    filter
        .getDomains()
        .orElseThrow()
        .forEach(
            (column, domain) ->
                Domains.predicate((SteleColumnHandle) column, loosen(domain, mostValues))
                    .ifPresent(predicates::add));
    return predicates.isEmpty() ? plan : new Filter(plan, Expressions.and(predicates));
  }

  private static Domain loosen(Domain domain, int mostValues) {
    return domain.simplify(domain.getValues().isDiscreteSet() ? mostValues : Domains.MOST_RANGES);
  }
}
