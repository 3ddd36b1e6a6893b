package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.PartitionBounds;
import dev.stele.api.table.PartitionBounds.KeyList;
import dev.stele.api.table.PartitionBounds.KeyRange;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.Period;
import dev.stele.api.table.RangeBound;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.table.TableName;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Creates the partitions that a load into an AUTO PARTITION table needs. Loads may race: the log
 * skips a partition whose name or keys were taken meanwhile, and the loser looks again.
 */
public final class AutoPartitions {
  private static final int MAX_PARTITIONS = 2_000;
  private static final int MAX_NAME_CHARACTERS = 44;
  private static final DateTimeFormatter RANGE_NAME =
      DateTimeFormatter.ofPattern("uuuuMMddHHmmss", Locale.ROOT);

  private final Metadata metadata;
  private final TableName tableName;
  private final long tableId;

  public AutoPartitions(Metadata metadata, TableDescriptor table) {
    this.metadata = metadata;
    this.tableName = table.name();
    this.tableId = table.id();
  }

  /** The table's partitions once each key has one. Fails with CONFLICT if the table is gone. */
  public List<PartitionDescriptor> cover(Collection<List<Literal>> keys) {
    while (true) {
      TableState state = metadata.snapshot().sameTable(tableName, tableId);
      List<NewPartition> missing = missing(state, keys);
      if (missing.isEmpty()) {
        return state.descriptor().partitions();
      }
      try {
        metadata.submit(
            new CatalogCommand.AddPartitions(
                state.descriptor(), missing, CatalogCommand.Skip.IF_NAME_OR_KEYS_TAKEN));
      } catch (SteleException e) {
        // After an ALTER the partitions are worked out again.
        if (e.code() != ErrorCode.CONFLICT) {
          throw e;
        }
      }
    }
  }

  private static List<NewPartition> missing(TableState state, Collection<List<Literal>> keys) {
    TableDescriptor table = state.descriptor();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<PartitionBounds> taken = new ArrayList<>();
    for (PartitionDescriptor partition : table.partitions()) {
      names.add(partition.name());
      taken.add(partition.bounds());
    }
    Period period = table.partitioning().period();
    int buckets = AutoBuckets.next(state);
    List<NewPartition> missing = new ArrayList<>();
    for (List<Literal> key : keys) {
      // Rows mostly come in order, so the newest partitions are the likeliest.
      if (taken.reversed().stream().noneMatch(bounds -> bounds.contains(key))) {
        checkRoom(table, taken.size(), key);
        PartitionBounds bounds =
            period == null ? new KeyList(List.of(key)) : range(key.getFirst(), period, taken);
        String name = unused(period == null ? listName(key) : rangeName(key, period), names);
        taken.add(bounds);
        missing.add(new NewPartition(name, bounds, buckets, table.placement()));
      }
    }
    return missing;
  }

  /** The value's period, less whatever part of it other partitions have. */
  private static KeyRange range(Literal value, Period period, List<PartitionBounds> taken) {
    LocalDateTime start = period.floor(CalendarValues.time(value));
    RangeBound lower = CalendarValues.bound(start, value.type());
    RangeBound upper = CalendarValues.bound(period.advance(start, 1), value.type());
    RangeBound point = RangeBound.below(List.of(value));
    for (PartitionBounds bounds : taken) {
      KeyRange other = (KeyRange) bounds;
      if (other.lower().compareTo(point) > 0) {
        upper = other.lower().compareTo(upper) < 0 ? other.lower() : upper;
      } else {
        lower = other.upper().compareTo(lower) > 0 ? other.upper() : lower;
      }
    }
    return new KeyRange(lower, upper);
  }

  private static String rangeName(List<Literal> key, Period period) {
    return "p" + RANGE_NAME.format(period.floor(CalendarValues.time(key.getFirst())));
  }

  private static String listName(List<Literal> key) {
    String values = key.stream().map(Literal::text).collect(Collectors.joining("_"));
    String name = "p" + values.replaceAll("[^A-Za-z0-9]", "_");
    return name.substring(0, Math.min(name.length(), MAX_NAME_CHARACTERS));
  }

  private static String unused(String wanted, Set<String> names) {
    String name = wanted;
    for (int suffix = 2; !names.add(name); suffix++) {
      name = wanted + "_" + suffix;
    }
    return name;
  }

  private static void checkRoom(TableDescriptor table, int partitions, List<Literal> key) {
    if (partitions >= MAX_PARTITIONS) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "A load may bring %s to at most %d partitions, and %s needs one more."
                  .formatted(table.name(), MAX_PARTITIONS, BoundsText.of(key))
              + " Drop old partitions, or partition the table more coarsely.");
    }
  }
}
