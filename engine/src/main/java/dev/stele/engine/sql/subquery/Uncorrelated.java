package dev.stele.engine.sql.subquery;

import dev.stele.api.expression.Expression;
import dev.stele.api.plan.Plan;
import java.util.List;

/**
 * A subquery that no longer uses the outer row. Its rows for an outer row are those of the plan for
 * which every predicate is TRUE. The plan keeps the subquery's columns and may have more.
 */
record Uncorrelated(Plan plan, List<Expression> predicates) {}
