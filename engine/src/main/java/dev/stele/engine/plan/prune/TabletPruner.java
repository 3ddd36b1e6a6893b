package dev.stele.engine.plan.prune;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.BucketHash;
import dev.stele.api.table.PartitionBounds;
import dev.stele.api.table.PartitionDescriptor;
import dev.stele.api.table.RangeBound;
import dev.stele.api.table.TableDescriptor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the partitions and buckets that can hold a wanted row. */
public final class TabletPruner {
  private static final int MOST_KEYS_TO_HASH = 4096;

  private TabletPruner() {}

  public static List<Tablet> prune(TableDescriptor table, Constraints constraints) {
    List<Tablet> tablets = new ArrayList<>();
    if (constraints.allowNoRow()) {
      return tablets;
    }
    List<ValueSet> partitionKey =
        table.partitioning().columnIds().stream().map(constraints::allowed).toList();
    Map<Integer, BitSet> bucketsByCount = new HashMap<>();
    for (PartitionDescriptor partition : table.partitions()) {
      if (mayHold(partition.bounds(), partitionKey)) {
        List<Long> ids = partition.tabletIds();
        bucketsByCount
            .computeIfAbsent(ids.size(), count -> buckets(table, constraints, count))
            .stream()
            .forEach(
                bucket ->
                    tablets.add(new Tablet(ids.get(bucket), partition.id(), bucket, ids.size())));
      }
    }
    return tablets;
  }

  private static boolean mayHold(PartitionBounds bounds, List<ValueSet> allowed) {
    return switch (bounds) {
      case PartitionBounds.Everything _ -> true;
      case PartitionBounds.KeyRange range -> mayHold(allowed, 0, range.lower(), range.upper());
      case PartitionBounds.KeyList list ->
          list.keys().stream()
              .anyMatch(
                  key ->
                      IntStream.range(0, key.size())
                          .allMatch(i -> allowed.get(i).contains(key.get(i))));
    };
  }

  /**
   * Whether an allowed key lies within the bounds, from one column on.
   *
   * @param lower null unless the earlier columns equal the lower bound's
   * @param upper null unless they equal the upper bound's
   */
  private static boolean mayHold(
      List<ValueSet> allowed, int column, @Nullable RangeBound lower, @Nullable RangeBound upper) {
    Literal low = valueAt(lower, column);
    Literal high = valueAt(upper, column);
    if ((upper != null && high == null && !upper.maxValue())
        || (lower != null && low == null && lower.maxValue())) {
      return false;
    }
    if (low == null && high == null) {
      return true;
    }
    ValueSet values = allowed.get(column);
    if (low != null && high != null && low.compareTo(high) == 0) {
      return values.contains(low) && mayHold(allowed, column + 1, lower, upper);
    }
    return values.overlaps(
            new ValueRange(low == null ? ValueRange.NULL : low, low == null, high, false))
        || (low != null && values.contains(low) && mayHold(allowed, column + 1, lower, null))
        || (high != null && values.contains(high) && mayHold(allowed, column + 1, null, upper));
  }

  private static @Nullable Literal valueAt(@Nullable RangeBound bound, int column) {
    return bound == null || column >= bound.values().size() ? null : bound.values().get(column);
  }

  private static BitSet buckets(TableDescriptor table, Constraints constraints, int count) {
    BitSet buckets = new BitSet();
    List<List<Literal>> keys = bucketKeys(table, constraints);
    if (keys.isEmpty()) {
      buckets.set(0, count);
    }
    keys.forEach(key -> buckets.set(BucketHash.bucket(key, count)));
    return buckets;
  }

  /** Every allowed combination of the bucket columns' values; none if they cannot be listed. */
  private static List<List<Literal>> bucketKeys(TableDescriptor table, Constraints constraints) {
    List<List<Literal>> keys = table.distribution().isRandom() ? List.of() : List.of(List.of());
    for (int columnId : table.distribution().columnIds()) {
      List<ValueRange> ranges = constraints.allowed(columnId).ranges();
      if ((long) keys.size() * ranges.size() > MOST_KEYS_TO_HASH
          || !ranges.stream().allMatch(ValueRange::isPoint)) {
        return List.of();
      }
      List<List<Literal>> longer = new ArrayList<>();
      for (List<Literal> prefix : keys) {
        for (ValueRange point : ranges) {
          List<Literal> key = new ArrayList<>(prefix);
          key.add(point.low());
          longer.add(key);
        }
      }
      keys = longer;
    }
    return keys;
  }
}
