package dev.stele.engine.sql.parse.ddl;

import dev.stele.api.table.Partitioning;
import dev.stele.api.table.Period;
import dev.stele.engine.sql.parse.ddl.DdlParser.IntervalContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.LessThanContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ListContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.ListKeyContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.PartitionClauseContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.PartitionContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.PartitionItemContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.PartitionValuesContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.SeriesContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.TruncationContext;
import dev.stele.engine.sql.parse.ddl.DdlParser.TupleContext;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Reads PARTITION BY and the partitions in it. */
final class PartitionParser {
  private PartitionParser() {}

  static TableSyntax.Partitions partitions(PartitionClauseContext clause) {
    Partitioning.Kind kind = Partitioning.Kind.valueOf(Terms.keyword(clause.kind));
    List<PartitionSyntax> items =
        clause.partitionItem().stream().map(PartitionParser::item).toList();
    TruncationContext truncation = clause.truncation();
    boolean automatic = clause.auto != null || truncation != null;
    if (automatic && (kind == Partitioning.Kind.RANGE) != (truncation != null)) {
      throw Refusal.invalid(
          clause.kind,
          "AUTO PARTITION BY takes RANGE (date_trunc(column, 'unit')) or LIST (columns)");
    }
    return truncation == null
        ? new TableSyntax.Partitions(kind, Terms.names(clause.names()), automatic, null, items)
        : new TableSyntax.Partitions(
            kind, List.of(truncation.name().getText()), true, period(truncation), items);
  }

  static PartitionSyntax.Single single(PartitionContext partition) {
    return new PartitionSyntax.Single(
        partition.name().getText(),
        values(partition.partitionValues()),
        partition.distribution() == null ? null : Terms.buckets(partition.distribution()),
        Terms.properties(partition.propertyList()));
  }

  static PartitionSyntax.Series series(SeriesContext series) {
    return new PartitionSyntax.Series(
        Terms.constant(series.from),
        Terms.constant(series.to),
        Terms.integer(series.NUMBER()),
        series.unit == null ? null : ChronoUnit.valueOf(Terms.keyword(series.unit) + "S"));
  }

  private static PartitionSyntax item(PartitionItemContext item) {
    return item.series() == null ? single(item.partition()) : series(item.series());
  }

  private static Period period(TruncationContext truncation) {
    try {
      return Period.valueOf(Terms.keyword(truncation.STRING().getSymbol()));
    } catch (IllegalArgumentException _) {
      throw Refusal.invalid(
          truncation.STRING().getSymbol(), "The unit must be one of " + List.of(Period.values()));
    }
  }

  private static PartitionSyntax.Values values(PartitionValuesContext values) {
    if (values instanceof LessThanContext less) {
      return new PartitionSyntax.Range(
          null, less.tuple() == null ? List.of(ValueSyntax.Keyword.MAXVALUE) : tuple(less.tuple()));
    }
    if (values instanceof IntervalContext interval) {
      return new PartitionSyntax.Range(tuple(interval.lower), tuple(interval.upper));
    }
    return new PartitionSyntax.In(
        ((ListContext) values).listKey().stream().map(PartitionParser::key).toList());
  }

  private static List<ValueSyntax> key(ListKeyContext key) {
    return key.tuple() == null ? List.of(Terms.value(key.value())) : tuple(key.tuple());
  }

  private static List<ValueSyntax> tuple(TupleContext tuple) {
    return tuple.value().stream().map(Terms::value).toList();
  }
}
