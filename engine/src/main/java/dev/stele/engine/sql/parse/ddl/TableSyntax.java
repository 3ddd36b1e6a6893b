package dev.stele.engine.sql.parse.ddl;

import dev.stele.api.table.Partitioning;
import dev.stele.api.type.DataType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The body of a CREATE TABLE, with its names unchecked and its values still text.
 *
 * @param key the columns of DUPLICATE KEY; none if there is no such clause
 */
public record TableSyntax(
    List<Column> columns,
    List<String> key,
    Partitions partitions,
    @Nullable Buckets buckets,
    Map<String, String> properties,
    String comment) {

  /** A column's definition. */
  public record Column(
      String name,
      DataType type,
      boolean nullable,
      @Nullable ValueSyntax defaultValue,
      String comment) {}

  /** A PARTITION BY clause. */
  public record Partitions(
      Partitioning.Kind kind, List<String> columns, List<PartitionSyntax> partitions) {
    static final Partitions NONE = new Partitions(Partitioning.Kind.NONE, List.of(), List.of());
  }

  /**
   * A DISTRIBUTED BY clause.
   *
   * @param columns none for RANDOM
   * @param count null if it is left out or AUTO
   */
  public record Buckets(List<String> columns, @Nullable Integer count) {}
}
