package dev.stele.engine.metadata;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.table.PartitionBounds.KeyList;
import dev.stele.api.table.PartitionBounds.KeyRange;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.Partitioning;
import dev.stele.api.table.RangeBound;
import dev.stele.api.table.TableDescriptor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What must hold among the partitions of a table. */
public final class PartitionRules {
  public static final int MAX_PARTITIONS = 10_000;
  private static final int MAX_TABLETS = 100_000;

  private PartitionRules() {}

  /** Finds a partition by name, in any letter case. */
  public static Optional<PartitionDescriptor> find(TableDescriptor table, String name) {
    return table.partitions().stream().filter(each -> each.name().equalsIgnoreCase(name)).findAny();
  }

  /** Like {@link #find}, but fails if there is no such partition. */
  public static PartitionDescriptor require(TableDescriptor table, String name) {
    return find(table, name)
        .orElseThrow(
            () ->
                new SteleException(
                    ErrorCode.INVALID_STATEMENT,
                    "Table %s has no partition '%s'. SHOW PARTITIONS lists those that exist."
                        .formatted(table.name(), name)));
  }

  /** The named partitions or, if there are no names, all. */
  public static List<PartitionDescriptor> choose(TableDescriptor table, List<String> names) {
    return names.isEmpty()
        ? table.partitions()
        : names.stream().map(name -> require(table, name)).distinct().toList();
  }

  public static void requirePartitioned(TableDescriptor table) {
    if (table.partitioning().kind() == Partitioning.Kind.NONE) {
      throw new SteleException(
          ErrorCode.INVALID_STATEMENT, "Table " + table.name() + " is not partitioned");
    }
  }

  /** Whether the table has a partition with the new one's name, or with any of its keys. */
  public static boolean collides(TableDescriptor table, NewPartition added) {
    return table.partitions().stream().anyMatch(each -> added.collides(each.name(), each.bounds()));
  }

  /** Fails with LIMIT_EXCEEDED if a table may not have this many partitions. */
  public static void checkPartitionCount(long partitions) {
    checkLimit(partitions, MAX_PARTITIONS, "partitions");
  }

  static void checkCounts(List<PartitionDescriptor> existing, List<NewPartition> added) {
    checkPartitionCount((long) existing.size() + added.size());
    checkLimit(
        existing.stream().mapToLong(partition -> partition.tabletIds().size()).sum()
            + added.stream().mapToLong(NewPartition::buckets).sum(),
        MAX_TABLETS,
        "tablets (partitions times buckets)");
  }

  /** Checks that names and keys are distinct, and puts ranges in ascending order. */
  static List<PartitionDescriptor> arrange(List<PartitionDescriptor> partitions) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (PartitionDescriptor partition : partitions) {
      if (!names.add(partition.name())) {
        throw invalid("Two partitions are named '" + partition.name() + "'");
      }
    }
    if (partitions.stream().anyMatch(partition -> partition.bounds() instanceof KeyRange)) {
      return arrangeRanges(partitions);
    }
    checkLists(partitions);
    return partitions;
  }

  private static List<PartitionDescriptor> arrangeRanges(List<PartitionDescriptor> partitions) {
    List<PartitionDescriptor> sorted = new ArrayList<>(partitions);
    sorted.sort(Comparator.comparing(partition -> range(partition).lower()));
    PartitionDescriptor previous = null;
    for (PartitionDescriptor partition : sorted) {
      KeyRange range = range(partition);
      if (range.lower().compareTo(range.upper()) >= 0) {
        throw invalid(
            "Partition " + describe(partition) + " is empty: it must start below its end");
      }
      if (previous != null && range(previous).upper().compareTo(range.lower()) > 0) {
        throw invalid(
            "Partition " + describe(partition) + " overlaps partition " + describe(previous));
      }
      previous = partition;
    }
    return sorted;
  }

  private static void checkLists(List<PartitionDescriptor> partitions) {
    Map<RangeBound, String> owners = new TreeMap<>();
    for (PartitionDescriptor partition : partitions) {
      if (partition.bounds() instanceof KeyList(List<List<Literal>> keys)) {
        for (List<Literal> key : keys) {
          String owner = owners.put(RangeBound.below(key), partition.name());
          if (owner != null) {
            throw invalid(
                "Partition '%s' lists %s, which is already in partition '%s'"
                    .formatted(partition.name(), BoundsText.of(key), owner));
          }
        }
      }
    }
  }

  private static KeyRange range(PartitionDescriptor partition) {
    return (KeyRange) partition.bounds();
  }

  private static String describe(PartitionDescriptor partition) {
    return "'" + partition.name() + "' " + BoundsText.of(partition.bounds());
  }

  private static void checkLimit(long count, int limit, String what) {
    if (count > limit) {
      throw new SteleException(
          ErrorCode.LIMIT_EXCEEDED,
          "A table may have at most " + limit + " " + what + ", and this one would have more");
    }
  }

  private static SteleException invalid(String message) {
    return new SteleException(ErrorCode.INVALID_DEFINITION, message);
  }
}
