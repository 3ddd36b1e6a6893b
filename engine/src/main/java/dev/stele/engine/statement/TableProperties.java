package dev.stele.engine.statement;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Checks PROPERTIES. One that Doris prints in SHOW CREATE TABLE and that means nothing here is
 * dropped with a warning, so that Doris's definitions paste in; any other unknown one is an error.
 */
final class TableProperties {
  static final String REPLICATION_NUM = "replication_num";

  /** When true, a table with no DUPLICATE KEY clause is unsorted instead of getting a key. */
  static final String WITHOUT_KEYS = "enable_duplicate_without_keys_by_default";

  private static final Pattern ALLOCATION =
      Pattern.compile("\\s*tag\\.location\\.default\\s*:\\s*(\\d+)\\s*");

  private static final Set<String> IGNORED =
      Set.of(
          "binlog.enable",
          "binlog.max_bytes",
          "binlog.max_history_nums",
          "binlog.ttl_seconds",
          "bloom_filter_columns",
          "bloom_filter_fpp",
          "colocate_with",
          "compaction_policy",
          "compression",
          "disable_auto_compaction",
          "enable_mow_light_delete",
          "enable_single_replica_compaction",
          "estimate_partition_size",
          "file_cache_ttl_seconds",
          "group_commit_data_bytes",
          "group_commit_interval_ms",
          "in_memory",
          "inverted_index_storage_format",
          "is_being_synced",
          "light_schema_change",
          "min_load_replica_num",
          "row_store_columns",
          "row_store_page_size",
          "skip_write_index_on_load",
          "storage_cooldown_time",
          "storage_format",
          "storage_medium",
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

  /** Adds a warning for each property that is dropped. */
  static void check(Map<String, String> properties, List<String> warnings) {
    properties.forEach(
        (key, value) -> {
          switch (key) {
            case REPLICATION_NUM -> checkReplicas(key, value, value.strip());
            case "replication_allocation" -> {
              Matcher allocation = ALLOCATION.matcher(value);
              checkReplicas(key, value, allocation.matches() ? allocation.group(1) : "");
            }
            case WITHOUT_KEYS -> {
              if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
                throw invalid(
                    "Property '%s' must be true or false, not '%s'".formatted(key, value));
              }
            }
            default -> warnings.add(ignore(key, properties));
          }
        });
  }

  private static String ignore(String key, Map<String, String> properties) {
    if (key.startsWith("dynamic_partition.")) {
      if (!"false".equalsIgnoreCase(properties.get("dynamic_partition.enable"))) {
        throw new SteleException(
            ErrorCode.NOT_SUPPORTED,
            "Dynamic partitions ('%s') are not supported. Use FROM ... TO ... INTERVAL."
                .formatted(key));
      }
    } else if (!IGNORED.contains(key)) {
      throw invalid("Unknown property '" + key + "'. HELP CREATE TABLE describes the properties.");
    }
    return "Property '" + key + "' has no effect in Stele and was ignored";
  }

  private static void checkReplicas(String key, String value, String replicas) {
    if (!replicas.equals("1")) {
      throw invalid(
          "Property '%s' is '%s', but there is one backend, so there must be exactly 1 replica."
                  .formatted(key, value)
              + " Leave the property out, or write \"replication_num\" = \"1\".");
    }
  }

  private static SteleException invalid(String message) {
    return new SteleException(ErrorCode.INVALID_DEFINITION, message);
  }
}
