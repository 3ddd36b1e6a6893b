package dev.stele.engine.load.route;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.ColumnDescriptor;
import dev.stele.api.table.PartitionBounds;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.RangeBound;
import dev.stele.api.table.TableDescriptor;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.RowSorter;
import dev.stele.engine.vector.Vector;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the partition of each row of a batch. Every range and every listed key is an interval in
 * the order of keys, so once the batch is sorted only the ends of its runs need to be looked at.
 * Thread-safe.
 */
public final class PartitionLookup {
  private final TableDescriptor table;
  private final List<ColumnDescriptor> columns;

  /** By lower bound. */
  private final NavigableMap<RangeBound, Interval> intervals = new TreeMap<>();

  private record Interval(RangeBound upper, int partition) {
    boolean endsAfter(RangeBound key) {
      return key.compareTo(upper) < 0;
    }
  }

  public PartitionLookup(TableDescriptor table) {
    this.table = table;
    this.columns = table.partitioning().columnIds().stream().map(table::column).toList();
    for (int partition = 0; partition < table.partitions().size(); partition++) {
      switch (table.partitions().get(partition).bounds()) {
        case PartitionBounds.Everything _ -> add(RangeBound.MIN, RangeBound.MAX, partition);
        case PartitionBounds.KeyRange range -> add(range.lower(), range.upper(), partition);
        case PartitionBounds.KeyList list -> {
          for (List<Literal> key : list.keys()) {
            add(RangeBound.below(key), new RangeBound(key, true), partition);
          }
        }
      }
    }
  }

  /** The partition that takes these values of the partition columns; null if none does. */
  public @Nullable PartitionDescriptor partitionOf(List<Literal> values) {
    Interval interval = find(RangeBound.below(values));
    return interval == null ? null : table.partitions().get(interval.partition());
  }

  /** The position among the table's partitions of each row's, in scratch space. */
  int[] partitions(Batch batch) {
    int size = batch.size();
    int[] partitions = batch.scratch().ints();
    if (columns.isEmpty()) {
      Arrays.fill(partitions, 0, size, 0);
      return partitions;
    }
    List<Vector> values = values(batch);
    int[] order = RowSorter.ascending(values, size);
    for (int from = 0; from < size; ) {
      Interval interval = find(key(values, order[from]));
      if (interval == null) {
        throw firstWithoutPartition(values);
      }
      for (int to = endOfRun(values, order, from, interval); from < to; from++) {
        partitions[order[from]] = interval.partition();
      }
    }
    return partitions;
  }

  /** The distinct partition keys of a batch, in the order of its rows. */
  Set<List<Literal>> keys(Batch batch) {
    List<Vector> values = values(batch);
    Set<List<Literal>> keys = new LinkedHashSet<>();
    for (int row = 0; row < batch.size(); row++) {
      keys.add(key(values, row).values());
    }
    return keys;
  }

  private List<Vector> values(Batch batch) {
    return columns.stream().map(column -> batch.column(table.positionOf(column.id()))).toList();
  }

  private void add(RangeBound lower, RangeBound upper, int partition) {
    if (lower.compareTo(upper) < 0) {
      intervals.put(lower, new Interval(upper, partition));
    }
  }

  private @Nullable Interval find(RangeBound key) {
    Map.Entry<RangeBound, Interval> entry = intervals.floorEntry(key);
    return entry != null && entry.getValue().endsAfter(key) ? entry.getValue() : null;
  }

  /** Where the sorted rows leave an interval that the row at {@code from} is in. */
  private int endOfRun(List<Vector> values, int[] order, int from, Interval interval) {
    int low = from + 1;
    int high = order.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (interval.endsAfter(key(values, order[middle]))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private RangeBound key(List<Vector> values, int row) {
    Literal[] key = new Literal[columns.size()];
    for (int i = 0; i < key.length; i++) {
      key[i] = values.get(i).literal(row, columns.get(i).type());
    }
    return RangeBound.below(List.of(key));
  }

  private NoPartitionException firstWithoutPartition(List<Vector> values) {
    int row = 0;
    while (find(key(values, row)) != null) {
      row++;
    }
    List<Literal> key = key(values, row).values();
    String named =
        IntStream.range(0, key.size())
            .mapToObj(i -> columns.get(i).name() + " = " + key.get(i))
            .collect(Collectors.joining(", "));
    return new NoPartitionException(
        "Table %s has no partition for %s. SHOW PARTITIONS lists the values that it takes."
            .formatted(table.name(), named),
        row);
  }
}
