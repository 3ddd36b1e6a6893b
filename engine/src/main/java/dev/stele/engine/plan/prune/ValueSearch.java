package dev.stele.engine.plan.prune;

import dev.stele.api.table.IndexDescriptor;
import dev.stele.engine.source.Split;
import dev.stele.engine.source.SplitIndex;
import dev.stele.engine.vector.Batch;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds the rows whose value in one column is in a set.
 *
 * @param choices the column's indexes, of which the first that answers is used
 * @param exact whether the predicate is TRUE for every value of the set
 */
record ValueSearch(List<IndexDescriptor> choices, ValueSet values, boolean exact)
    implements IndexSearch {
  /** More values than this are found in most blocks' Bloom filters, by chance alone. */
  private static final int MOST_BLOOM_VALUES = 256;

  /** Taking a row from an index costs about as much as filtering this many. */
  private static final int SCANNED_ROWS_PER_FOUND_ROW = 128;

  /** And finding a range in the index costs about as much as taking this many rows. */
  private static final int FOUND_ROWS_PER_RANGE = 4;

  static boolean suitsBloomFilter(ValueSet values) {
    return values.ranges().size() <= MOST_BLOOM_VALUES
        && values.ranges().stream().allMatch(ValueRange::isPoint);
  }

  @Override
  public @Nullable Found search(Split split) {
    for (IndexDescriptor choice : choices) {
      Found found =
          switch (split.index(choice).orElse(null)) {
            case null -> null;
            case SplitIndex.Terms terms -> search(terms, split.blockCount());
            case SplitIndex.Blocks blocks ->
                new Found(
                    blocks.rowsNear(values.ranges().stream().map(ValueRange::low).toList()), false);
          };
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  @Override
  public Stream<IndexDescriptor> indexes() {
    return choices.stream();
  }

  private @Nullable Found search(SplitIndex.Terms index, int blocks) {
    long budget =
        (long) blocks * Batch.MAX_ROWS / SCANNED_ROWS_PER_FOUND_ROW
            - (long) values.ranges().size() * FOUND_ROWS_PER_RANGE;
    if (budget < 0) {
      return null;
    }
    RoaringBitmap rows =
        values.ranges().stream().allMatch(range -> range.isPoint() && index.lists(range.low()))
            ? new RoaringBitmap()
            : index.unlistedRows();
    boolean allListed = rows.isEmpty();
    if (values.containsNull()) {
      rows.or(index.nullRows());
    }
    budget -= rows.getCardinality();
    for (int i = 0; i < values.ranges().size() && budget >= 0; i++) {
      ValueRange range = values.ranges().get(i);
      budget -=
          index.collect(
              range.low(), range.lowIncluded(), range.high(), range.highIncluded(), budget, rows);
    }
    return budget < 0 ? null : new Found(rows, exact && allListed);
  }
}
