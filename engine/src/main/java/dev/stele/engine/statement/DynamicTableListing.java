package dev.stele.engine.statement;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.AutoBuckets;
import dev.stele.engine.metadata.TableState;
import dev.stele.engine.statement.definition.DynamicRule;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** SHOW DYNAMIC PARTITION TABLES. Its columns have Doris's names. */
final class DynamicTableListing {
  private DynamicTableListing() {}

  static Listing of(Collection<TableState> tables) {
    return Listing.of(
        Stream.of(
                "TableName",
                "Enable",
                "TimeUnit",
                "Start",
                "End",
                "Prefix",
                "Buckets",
                "ReservedHistoryPeriods")
            .map(Listing::text)
            .toList(),
        tables.stream()
            .filter(table -> DynamicRule.isDefined(table.descriptor()))
            .map(DynamicTableListing::row));
  }

  private static List<Literal> row(TableState state) {
    TableDescriptor table = state.descriptor();
    return Stream.of(
            table.name().table(),
            Boolean.toString(DynamicRule.isEnabled(table)),
            DynamicRule.text(table, "time_unit").orElse("").toUpperCase(Locale.ROOT),
            DynamicRule.text(table, "start").orElse(Integer.toString(DynamicRule.KEEP_ALL)),
            DynamicRule.text(table, "end").orElse(""),
            DynamicRule.text(table, "prefix").orElse(""),
            DynamicRule.text(table, "buckets").orElse(Integer.toString(AutoBuckets.next(state))),
            DynamicRule.text(table, "reserved_history_periods").orElse(""))
        .map(Literal::of)
        .toList();
  }
}
