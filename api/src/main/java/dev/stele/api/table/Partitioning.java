package dev.stele.api.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns that decide a row's partition. An unpartitioned table has one partition.
 *
 * @param automatic whether a load creates the partitions that its rows need
 * @param period what each such partition covers; null unless they are automatic ranges
 */
public record Partitioning(
    Kind kind, List<Integer> columnIds, boolean automatic, @Nullable Period period) {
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

  /** Partitions that no load creates. */
  public Partitioning(Kind kind, List<Integer> columnIds) {
    this(kind, columnIds, false, null);
  }
}
