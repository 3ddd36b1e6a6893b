package dev.stele.api.table;

import java.util.List;

/** The columns that decide a row's partition. An unpartitioned table has one partition. */
public record Partitioning(Kind kind, List<Integer> columnIds) {
  public static final Partitioning NONE = new Partitioning(Kind.NONE, List.of());

  /** The kind of {@link PartitionBounds} that the table's partitions have. */
  public enum Kind {
    NONE,
    RANGE,
    LIST
  }

  public Partitioning {
    columnIds = List.copyOf(columnIds);
  }
}
