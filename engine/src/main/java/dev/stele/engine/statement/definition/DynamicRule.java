package dev.stele.engine.statement.definition;

import static dev.stele.engine.statement.definition.TableDefinition.invalid;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.PartitionBounds.KeyRange;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.Period;
import dev.stele.api.table.Placement;
import dev.stele.api.table.RangeBound;
import dev.stele.api.table.StorageMedium;
import dev.stele.api.table.TableDescriptor;
import dev.stele.api.type.DataType;
import dev.stele.engine.metadata.CalendarValues;
import dev.stele.engine.metadata.NewPartition;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A table's {@code dynamic_partition} properties: a window of periods around the present, in which
 * each period has a partition and before which none is kept. Offsets count periods from the current
 * one.
 */
public final class DynamicRule {
  private static final String PREFIX = "dynamic_partition.";
  static final String ENABLE = PREFIX + "enable";

  /** The properties that have a meaning, without their prefix. */
  private static final Set<String> KEYS =
      Set.of(
          "enable",
          "time_unit",
          "time_zone",
          "start",
          "end",
          "prefix",
          "buckets",
          "create_history_partition",
          "history_partition_num",
          "start_day_of_week",
          "start_day_of_month",
          "reserved_history_periods",
          "storage_medium",
          "hot_partition_num");

  /** The start of a window that has no start. */
  public static final int KEEP_ALL = Integer.MIN_VALUE;

  private static final int MAX_PARTITIONS = 500;

  /** More periods than this reach outside the calendar, whatever their length. */
  private static final int MAX_OFFSET = 100_000_000;

  private static final Pattern RESERVED = Pattern.compile("\\[([^\\[\\],]+),([^\\[\\],]+)]");
  private static final List<Period> PERIODS =
      List.of(Period.HOUR, Period.DAY, Period.WEEK, Period.MONTH, Period.YEAR);

  private final TableDescriptor table;
  private final DataType type;
  private final Period period;
  private final ZoneId zone;

  /** When the current period began. */
  private final LocalDateTime current;

  private DynamicRule(TableDescriptor table, Occasion occasion) {
    this.table = table;
    Partitioning partitioning = table.partitioning();
    if (partitioning.kind() != Partitioning.Kind.RANGE || partitioning.columnIds().size() > 1) {
      throw invalid("Dynamic partitions need PARTITION BY RANGE on one column");
    }
    ColumnDescriptor column = table.column(partitioning.columnIds().getFirst());
    type = column.type();
    period = PropertyValues.choice(PREFIX + "time_unit", required("time_unit"), PERIODS);
    ColumnDefinitions.requireCalendar(column, period, "A dynamic partition");
    zone = text("time_zone").map(DynamicRule::zone).orElse(occasion.zone());
    int weekday = number("start_day_of_week", 1, 1, 7);
    int monthDay = number("start_day_of_month", 1, 1, 28);
    int shift = (period == Period.WEEK ? weekday : period == Period.MONTH ? monthDay : 1) - 1;
    LocalDateTime now = LocalDateTime.ofInstant(occasion.instant(), zone);
    current = period.floor(now.minusDays(shift)).plusDays(shift);
  }

  /** The table's rule, if it has one that is enabled. */
  static Optional<DynamicRule> of(TableDescriptor table, Occasion occasion) {
    return isEnabled(table) ? Optional.of(new DynamicRule(table, occasion)) : Optional.empty();
  }

  static boolean hasProperty(String key) {
    return key.startsWith(PREFIX) && KEYS.contains(key.substring(PREFIX.length()));
  }

  public static boolean isDefined(TableDescriptor table) {
    return table.properties().keySet().stream().anyMatch(key -> key.startsWith(PREFIX));
  }

  public static boolean isEnabled(TableDescriptor table) {
    return isDefined(table) && PropertyValues.truth(ENABLE, text(table, "enable").orElse("true"));
  }

  /** One of the properties, by its name without the prefix. */
  public static Optional<String> text(TableDescriptor table, String key) {
    return Optional.ofNullable(table.properties().get(PREFIX + key));
  }

  /** A partition for each period of the window, whether or not the table has one there. */
  List<NewPartition> window(int usualBuckets) {
    int end = PropertyValues.integer(PREFIX + "end", required("end"), 0, Integer.MAX_VALUE);
    long first = firstOffset();
    if (end - first >= MAX_PARTITIONS) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "Dynamic partitions may span at most %d periods, but these span %d"
              .formatted(MAX_PARTITIONS, end - first + 1));
    }
    int buckets =
        TableDefinition.bucketCount(number("buckets", usualBuckets, 1, Integer.MAX_VALUE), 1);
    List<NewPartition> partitions = new ArrayList<>();
    for (long offset = first; offset <= end; offset++) {
      KeyRange range = new KeyRange(bound(offset), bound(offset + 1));
      partitions.add(new NewPartition(name(offset), range, buckets, placement(offset)));
    }
    return partitions;
  }

  /** The partitions that end before the window, and touch no reserved period. */
  List<PartitionDescriptor> expired() {
    List<KeyRange> reserved = reserved();
    RangeBound cutoff = bound(Math.max(start(), -MAX_OFFSET));
    return table.partitions().stream()
        .filter(
            partition ->
                start() != KEEP_ALL
                    && partition.bounds() instanceof KeyRange range
                    && range.upper().compareTo(cutoff) <= 0
                    && reserved.stream().noneMatch(range::overlaps))
        .toList();
  }

  private int start() {
    return number("start", KEEP_ALL, KEEP_ALL, 0);
  }

  private long firstOffset() {
    int start = start();
    int count = number("history_partition_num", -1, -1, Integer.MAX_VALUE);
    String history = "create_history_partition";
    if (!PropertyValues.truth(PREFIX + history, text(history).orElse("false"))) {
      return 0;
    }
    if (start == KEEP_ALL && count < 0) {
      throw invalid("Property '" + PREFIX + history + "' needs start or history_partition_num");
    }
    return count < 0 ? start : Math.max(start, -count);
  }

  /** Each includes its last day or, for hours, its last hour. */
  private List<KeyRange> reserved() {
    String key = "reserved_history_periods";
    String periods = text(key).filter(value -> !value.equalsIgnoreCase("NULL")).orElse("");
    if (!RESERVED.matcher(periods).replaceAll("").matches("[,\\s]*")) {
      throw PropertyValues.wrong(PREFIX + key, periods, "like [2024-01-01,2024-01-31],[...]");
    }
    Period last = period == Period.HOUR ? Period.HOUR : Period.DAY;
    List<KeyRange> ranges = new ArrayList<>();
    for (Matcher match = RESERVED.matcher(periods); match.find(); ) {
      LocalDateTime from = PropertyValues.time(PREFIX + key, match.group(1));
      LocalDateTime to = PropertyValues.time(PREFIX + key, match.group(2));
      if (from.isAfter(to)) {
        throw PropertyValues.wrong(PREFIX + key, match.group(), "periods that start first");
      }
      ranges.add(
          new KeyRange(
              CalendarValues.bound(from, type),
              CalendarValues.bound(last.advance(last.floor(to), 1), type)));
    }
    return ranges;
  }

  private String name(long offset) {
    String pattern =
        switch (period) {
          case HOUR -> "uuuuMMddHH";
          case WEEK -> "YYYY_ww";
          case MONTH -> "uuuuMM";
          case YEAR -> "uuuu";
          default -> "uuuuMMdd";
        };
    // Weeks are numbered as in ISO 8601, which is the British convention.
    String suffix = DateTimeFormatter.ofPattern(pattern, Locale.UK).format(startOf(offset));
    return Names.checked("partition", required("prefix") + suffix);
  }

  private Placement placement(long offset) {
    int replicas = number(ReplicaProperties.NUM, table.placement().replicas(), 1, Short.MAX_VALUE);
    Placement usual =
        text("storage_medium")
            .map(value -> Placements.medium(PREFIX + "storage_medium", value))
            .map(medium -> new Placement(medium, null, replicas))
            .orElse(table.placement().withReplicas(replicas));
    int hot = number("hot_partition_num", 0, 0, MAX_PARTITIONS);
    return hot == 0
        ? usual
        : new Placement(
            StorageMedium.SSD,
            startOf(offset + hot).atZone(zone).toInstant().toEpochMilli(),
            replicas);
  }

  private LocalDateTime startOf(long offset) {
    return period.advance(current, offset);
  }

  private RangeBound bound(long offset) {
    return CalendarValues.bound(startOf(offset), type);
  }

  private Optional<String> text(String key) {
    return text(table, key);
  }

  private String required(String key) {
    return text(key)
        .orElseThrow(() -> invalid("Dynamic partitions need the property '" + PREFIX + key + "'"));
  }

  private int number(String key, int otherwise, int least, int most) {
    return text(key)
        .map(value -> PropertyValues.integer(PREFIX + key, value, least, most))
        .orElse(otherwise);
  }

  private static ZoneId zone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException _) {
      throw PropertyValues.wrong(PREFIX + "time_zone", name, "a zone such as Europe/Paris");
    }
  }
}
