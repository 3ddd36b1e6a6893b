package dev.stele.trino.define;

import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.Distribution;
import dev.stele.api.table.IndexDescriptor;
import dev.stele.api.table.KeyModel;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.Period;
import dev.stele.api.table.TableDescriptor;
import dev.stele.trino.table.Names;
import io.trino.spi.StandardErrorCode;
import io.trino.spi.TrinoException;
import io.trino.spi.session.PropertyMetadata;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.VarcharType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The table properties, and their values for a stored table. {@link TableText} reads them. */
public final class TableProperties {
  static final String KEY_MODEL = "key_model";
  static final String KEY_COLUMNS = "key_columns";
  static final String PARTITIONED_BY = "partitioned_by";
  static final String PARTITION_TYPE = "partition_type";
  static final String PARTITION_PERIOD = "partition_period";
  static final String PARTITIONS = "partitions";
  static final String BUCKETED_BY = "bucketed_by";
  static final String BUCKET_COUNT = "bucket_count";
  static final String AUTO_BUCKETS = "auto_buckets";
  static final String REPLICAS = "replicas";
  static final String STELE_PROPERTIES = "stele_properties";

  /** Stele's own name for {@link #REPLICAS}. */
  static final String REPLICATION = "replication_num";

  public static final List<PropertyMetadata<?>> PROPERTIES =
      List.of(
          PropertyMetadata.enumProperty(
              KEY_MODEL, "What becomes of rows with equal keys", KeyModel.class, null, false),
          listProperty(KEY_COLUMNS, "The table's first columns, by which its rows are sorted"),
          listProperty(PARTITIONED_BY, "The partition columns"),
          PropertyMetadata.enumProperty(
              PARTITION_TYPE, "The kind of partitions", PartitionType.class, null, false),
          PropertyMetadata.enumProperty(
              PARTITION_PERIOD, "What each automatic range covers", Period.class, null, false),
          listProperty(PARTITIONS, "The partitions, each as JSON"),
          listProperty(BUCKETED_BY, "The columns whose hash picks a row's bucket"),
          PropertyMetadata.integerProperty(
              BUCKET_COUNT, "The buckets in a new partition", null, false),
          PropertyMetadata.booleanProperty(
              AUTO_BUCKETS, "Choose that count from the sizes of earlier partitions", null, false),
          PropertyMetadata.integerProperty(
              REPLICAS, "How many backends keep each tablet", null, false),
          listProperty(STELE_PROPERTIES, "Any other properties of Stele's, each as name=value"));

  /** How partitions are bounded, and whether writes create them. */
  public enum PartitionType {
    AUTO_LIST,
    AUTO_RANGE,
    LIST,
    RANGE
  }

  private TableProperties() {}

  /** The properties with which CREATE TABLE makes the table again. */
  public static Map<String, Object> of(TableDescriptor table) {
    Map<String, Object> properties = new HashMap<>();
    if (table.keyCount() > 0) {
      properties.put(KEY_MODEL, table.keyModel());
      properties.put(
          KEY_COLUMNS,
          names(table, table.keyColumns().stream().map(ColumnDescriptor::id).toList()));
    }
    describePartitions(table, properties);
    Distribution distribution = table.distribution();
    properties.put(BUCKETED_BY, names(table, distribution.columnIds()));
    if (distribution.automatic()) {
      properties.put(AUTO_BUCKETS, true);
    } else {
      properties.put(BUCKET_COUNT, distribution.buckets());
    }
    properties.put(REPLICAS, table.placement().replicas());
    properties.put(
        STELE_PROPERTIES,
        others(table).entrySet().stream()
            .map(entry -> entry.getKey() + "=" + entry.getValue())
            .toList());
    properties.values().removeIf(List.of()::equals);
    return properties;
  }

  static TrinoException invalid(String message) {
    return new TrinoException(StandardErrorCode.INVALID_TABLE_PROPERTY, message);
  }

  private static void describePartitions(TableDescriptor table, Map<String, Object> properties) {
    Partitioning partitioning = table.partitioning();
    if (partitioning.kind() == Partitioning.Kind.NONE) {
      return;
    }
    properties.put(PARTITIONED_BY, names(table, partitioning.columnIds()));
    properties.put(
        PARTITION_TYPE,
        PartitionType.valueOf((partitioning.automatic() ? "AUTO_" : "") + partitioning.kind()));
    if (partitioning.period() != null) {
      properties.put(PARTITION_PERIOD, partitioning.period());
    }
    if (!partitioning.automatic()) {
      properties.put(
          PARTITIONS,
          table.partitions().stream().map(each -> PartitionText.describe(table, each)).toList());
    }
  }

  private static Map<String, String> others(TableDescriptor table) {
    Map<String, String> others = new TreeMap<>(table.properties());
    table
        .sequenceColumn()
        .ifPresent(
            column -> {
              if (column.isHidden()) {
                others.put("function_column.sequence_type", column.type().toString());
              } else {
                others.put("function_column.sequence_col", column.name());
              }
            });
    List<Integer> filtered =
        table.indexes().stream()
            .filter(index -> index.kind() != IndexDescriptor.Kind.INVERTED)
            .map(IndexDescriptor::columnId)
            .toList();
    if (!filtered.isEmpty()) {
      others.put("bloom_filter_columns", String.join(",", names(table, filtered)));
    }
    if (table.placement().medium() != null) {
      others.put("storage_medium", table.placement().medium().name());
    }
    return others;
  }

  private static List<String> names(TableDescriptor table, List<Integer> columnIds) {
    return columnIds.stream().map(id -> Names.lower(table.column(id).name())).toList();
  }

  private static PropertyMetadata<?> listProperty(String name, String description) {
    return new PropertyMetadata<>(
        name,
        description,
        new ArrayType(VarcharType.VARCHAR),
        List.class,
        null,
        false,
        value -> {
          if (((List<?>) value).stream().anyMatch(Objects::isNull)) {
            throw invalid("The property " + name + " must not hold NULL");
          }
          return (List<?>) value;
        },
        value -> value);
  }
}
