package dev.stele.engine.statement.definition;

import static dev.stele.engine.statement.definition.TableDefinition.invalid;

import dev.stele.api.table.Distribution;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.Placement;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.metadata.AutoBuckets;
import dev.stele.engine.metadata.Cluster;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Checks PROPERTIES. One that Doris prints in SHOW CREATE TABLE and that means nothing here is
 * dropped with a warning, so that Doris's definitions paste in; any other unknown one is an error.
 */
public final class TableProperties {
  static final String BLOOM_COLUMNS = "bloom_filter_columns";

  /** When true, a table with no DUPLICATE KEY clause is unsorted instead of getting a key. */
  static final String WITHOUT_KEYS = "enable_duplicate_without_keys_by_default";

  private static final String MERGE_ON_WRITE = "enable_unique_key_merge_on_write";
  private static final String NO_COMPACTION = "disable_auto_compaction";
  private static final String ESTIMATED_SIZE = "estimate_partition_size";
  private static final Pattern SIZE = Pattern.compile("(?i)\\s*(\\d{1,6})\\s*([KMGT])B?\\s*");

  private static final Set<String> IGNORED =
      Set.of(
          "binlog.enable",
          "binlog.max_bytes",
          "binlog.max_history_nums",
          "binlog.ttl_seconds",
          "bloom_filter_fpp",
          "colocate_with",
          "compaction_policy",
          "compression",
          "enable_mow_light_delete",
          "enable_single_replica_compaction",
          "enable_unique_key_skip_bitmap_column",
          "file_cache_ttl_seconds",
          "group_commit_data_bytes",
          "group_commit_interval_ms",
          "in_memory",
          "inverted_index_storage_format",
          "is_being_synced",
          "light_schema_change",
          "row_store_columns",
          "row_store_page_size",
          "skip_write_index_on_load",
          "storage_format",
          "storage_page_size",
          "storage_policy",
          "store_row_column",
          "time_series_compaction_empty_rowsets_threshold",
          "time_series_compaction_file_count_threshold",
          "time_series_compaction_goal_size_mbytes",
          "time_series_compaction_level_threshold",
          "time_series_compaction_time_threshold_seconds",
          "variant_enable_flatten_nested");

  private TableProperties() {}

  /** Checks a property that changes nothing, and warns if that may be a surprise. */
  public static void checkInert(String key, Occasion occasion) {
    String plain = key.replaceFirst("^(default|dynamic_partition)\\.", "");
    if (ReplicaProperties.OWN.contains(plain) || key.equals(Cluster.MIN_LOAD_REPLICAS)) {
      occasion.warn("Property '" + key + "' has an effect only on a table, and was ignored");
    } else if (IGNORED.contains(plain)) {
      occasion.warn("Property '" + key + "' has no effect in Stele and was ignored");
    } else {
      throw invalid("Unknown property '" + key + "'. HELP PROPERTIES describes those that exist.");
    }
  }

  /** Applies the properties of CREATE TABLE. */
  static TableDescriptor create(
      TableDescriptor table, Map<String, String> properties, Occasion occasion) {
    Map<String, String> changeable = new LinkedHashMap<>(properties);
    var _ = PropertyValues.truth(WITHOUT_KEYS, properties.getOrDefault(WITHOUT_KEYS, "false"));
    changeable.keySet().removeAll(Set.of(WITHOUT_KEYS, SequenceColumn.NAME, SequenceColumn.TYPE));
    return set(SequenceColumn.define(table, properties), changeable, occasion);
  }

  /** Applies the properties of ALTER TABLE ... SET. */
  static TableDescriptor set(
      TableDescriptor table, Map<String, String> properties, Occasion occasion) {
    TableDescriptor changed = place(table, properties, occasion.zone());
    for (Map.Entry<String, String> property : properties.entrySet()) {
      changed = set(changed, property.getKey(), property.getValue(), occasion);
    }
    PartitionSchedule.check(changed, occasion);
    return changed;
  }

  /** The properties with which CREATE TABLE makes the table again, in order of name. */
  static Map<String, String> of(TableDescriptor table, ZoneId zone) {
    Map<String, String> properties = new TreeMap<>(table.properties());
    properties.put(
        ReplicaProperties.ALLOCATION, ReplicaProperties.allocation(table.placement().replicas()));
    properties.putAll(Placements.properties(table.placement(), zone));
    properties.putAll(SequenceColumn.properties(table));
    if (table.keyCount() == 0 && TableDefinition.defaultKeyCount(table.columns()) > 0) {
      properties.put(WITHOUT_KEYS, "true");
    }
    if (table.keyModel() == KeyModel.UNIQUE) {
      properties.put(MERGE_ON_WRITE, "true");
    }
    String filtered = TableIndexes.bloomFilters(table);
    if (!filtered.isEmpty()) {
      properties.put(BLOOM_COLUMNS, filtered);
    }
    return properties;
  }

  /** A count for the whole table replaces the one that its dynamic partitions had. */
  private static TableDescriptor place(
      TableDescriptor table, Map<String, String> properties, ZoneId zone) {
    Placement placement =
        Placements.change(table.placement(), properties, ReplicaProperties.OF_TABLE, zone);
    TableDescriptor placed = table.toBuilder().placement(placement).build();
    OptionalInt dynamic = ReplicaProperties.count(properties, ReplicaProperties.DYNAMIC);
    if (dynamic.isPresent()) {
      return store(placed, ReplicaProperties.DYNAMIC_NUM, Integer.toString(dynamic.getAsInt()));
    }
    return ReplicaProperties.count(properties, ReplicaProperties.OWN).isPresent()
        ? store(placed, ReplicaProperties.DYNAMIC_NUM, null)
        : placed;
  }

  private static TableDescriptor set(
      TableDescriptor table, String key, String value, Occasion occasion) {
    return switch (key) {
      case Placements.MEDIUM, Placements.COOLDOWN -> table;
      case BLOOM_COLUMNS -> TableIndexes.setBloomFilters(table, value);
      case NO_COMPACTION -> store(table, key, PropertyValues.truth(key, value) ? "true" : null);
      case ESTIMATED_SIZE -> estimate(table, value);
      case PartitionSchedule.RETENTION_COUNT, Cluster.MIN_LOAD_REPLICAS ->
          store(table, key, PropertyValues.positiveOrUnset(key, value));
      case MERGE_ON_WRITE -> {
        SequenceColumn.requireUnique(table, key);
        if (!PropertyValues.truth(key, value)) {
          occasion.warn("Stele always merges on write, which gives the same rows");
        }
        yield table;
      }
      case WITHOUT_KEYS, SequenceColumn.NAME, SequenceColumn.TYPE ->
          throw invalid("Property '" + key + "' can be set only by CREATE TABLE");
      default -> {
        if (DynamicRule.hasProperty(key)) {
          yield store(table, key, value);
        }
        if (!ReplicaProperties.OF_TABLE.contains(key) && !ReplicaProperties.DYNAMIC.contains(key)) {
          checkInert(key, occasion);
        }
        yield table;
      }
    };
  }

  private static TableDescriptor estimate(TableDescriptor table, String value) {
    Matcher size = SIZE.matcher(value);
    if (!size.matches()) {
      throw PropertyValues.wrong(ESTIMATED_SIZE, value, "a size such as 500M or 10G");
    }
    if (!table.distribution().automatic()) {
      return table;
    }
    int power = "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT)) + 1;
    int buckets = AutoBuckets.forSize(Long.parseLong(size.group(1)) << (10 * power));
    return store(table, ESTIMATED_SIZE, value).toBuilder()
        .distribution(new Distribution(table.distribution().columnIds(), buckets, true))
        .build();
  }

  private static TableDescriptor store(TableDescriptor table, String key, @Nullable String value) {
    Map<String, String> properties = new HashMap<>(table.properties());
    properties.compute(key, (_, _) -> value);
    return table.toBuilder().properties(properties).build();
  }
}
