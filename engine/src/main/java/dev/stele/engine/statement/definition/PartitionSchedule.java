package dev.stele.engine.statement.definition;

import dev.stele.api.table.PartitionBounds.KeyRange;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.RangeBound;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.AutoBuckets;
import dev.stele.engine.metadata.CalendarValues;
import dev.stele.engine.metadata.NewPartition;
import dev.stele.engine.metadata.PartitionRules;
import dev.stele.engine.metadata.TableState;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The partitions that a table should gain and lose as time passes. */
public final class PartitionSchedule {
  static final String RETENTION_COUNT = "partition.retention_count";

  private PartitionSchedule() {}

  /** The dynamic partitions that are due, but for any whose name or keys another has taken. */
  public static List<NewPartition> due(TableState state, Occasion occasion) {
    TableDescriptor table = state.descriptor();
    return DynamicRule.of(table, occasion).stream()
        .flatMap(rule -> rule.window(AutoBuckets.next(state)).stream())
        .filter(partition -> !PartitionRules.collides(table, partition))
        .toList();
  }

  /**
   * The partitions to drop. An automatic one counts only once it has rows: until then it may belong
   * to a load that is still running, or has failed, and must not push out partitions that do.
   */
  public static List<PartitionDescriptor> expired(TableState state, Occasion occasion) {
    TableDescriptor table = state.descriptor();
    return expired(
        table,
        partition ->
            !table.partitioning().automatic()
                || partition.tabletIds().stream().anyMatch(id -> !state.segments(id).isEmpty()),
        occasion);
  }

  private static List<PartitionDescriptor> expired(
      TableDescriptor table, Predicate<PartitionDescriptor> counts, Occasion occasion) {
    String count = table.properties().get(RETENTION_COUNT);
    if (count == null) {
      return DynamicRule.of(table, occasion).stream()
          .flatMap(rule -> rule.expired().stream())
          .filter(counts)
          .toList();
    }
    DataType type = table.column(table.partitioning().columnIds().getFirst()).type();
    RangeBound now = CalendarValues.bound(occasion.localTime(), type);
    List<PartitionDescriptor> past =
        table.partitions().stream()
            .filter(counts)
            .filter(each -> ((KeyRange) each.bounds()).upper().compareTo(now) <= 0)
            .toList();
    return past.subList(0, Math.max(0, past.size() - Integer.parseInt(count)));
  }

  /** The partitions that a new table is given, and after them the dynamic ones that fit. */
  static List<NewPartition> complete(
      TableDescriptor table, List<NewPartition> given, Occasion occasion) {
    Stream<NewPartition> dynamic =
        DynamicRule.of(table, occasion).stream()
            .flatMap(rule -> rule.window(table.distribution().buckets()).stream())
            .filter(
                due -> given.stream().noneMatch(each -> due.collides(each.name(), each.bounds())));
    return Stream.concat(given.stream(), dynamic).toList();
  }

  /** Checks a table's rules by working them out. */
  static void check(TableDescriptor table, Occasion occasion) {
    if (table.properties().containsKey(RETENTION_COUNT)
        && (table.partitioning().period() == null || DynamicRule.isEnabled(table))) {
      throw TableDefinition.invalid(
          "Property '%s' needs AUTO PARTITION BY RANGE, and no dynamic partitions"
              .formatted(RETENTION_COUNT));
    }
    var _ = complete(table, List.of(), occasion);
    var _ = expired(table, _ -> true, occasion);
  }
}
