package dev.stele.engine.plan.physical;

import dev.stele.api.expression.Expression;
import dev.stele.api.expression.Expressions;
import dev.stele.api.expression.Variable;
import dev.stele.api.plan.Scan;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.plan.prune.Tablet;
import dev.stele.engine.plan.rewrite.Predicates;
import dev.stele.engine.settings.QueryOptions;
import dev.stele.engine.source.TableSource;
import dev.stele.engine.source.TableSources;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Plans the scan of one table. */
record ScanPlanner(TableSources tables, QueryOptions options, int workers) {
  TableScan plan(Scan scan, Expression predicate, List<RuntimeFilterUse> filters, double rows) {
    TableSource source = tables.table(scan.table());
    return TableScan.of(
        scan,
        source,
        byColumn(predicate),
        filters,
        options.pruning(),
        options.indexes(),
        tablets -> bucketing(scan, source.descriptor(), tablets),
        rows);
  }

  /** Joins the comparisons of one column with constants, which are then tested in one pass. */
  private static List<Expression> byColumn(Expression predicate) {
    Map<Object, List<Expression>> groups = new LinkedHashMap<>();
    for (Expression conjunct : Expressions.conjuncts(predicate)) {
      Set<Variable> read = Expressions.variables(conjunct);
      boolean simple = read.size() == 1 && !Predicates.canFail(conjunct);
      groups.computeIfAbsent(simple ? read : conjunct, _ -> new ArrayList<>()).add(conjunct);
    }
    return groups.values().stream().map(Expressions::and).toList();
  }

  /** Work goes bucket by bucket only if there are enough buckets to keep every worker busy. */
  private Bucketing bucketing(Scan scan, TableDescriptor table, List<Tablet> tablets) {
    List<Integer> bucketColumns = table.distribution().columnIds();
    int buckets = tablets.isEmpty() ? table.distribution().buckets() : tablets.getFirst().buckets();
    if (!options.colocation()
        || bucketColumns.isEmpty()
        || buckets < workers
        || !scan.columnIds().containsAll(bucketColumns)
        || tablets.stream().anyMatch(tablet -> tablet.buckets() != buckets)) {
      return Bucketing.NONE;
    }
    return new Bucketing(
        buckets,
        bucketColumns.stream()
            .map(id -> Set.of(scan.outputs().get(scan.columnIds().indexOf(id))))
            .toList());
  }
}
