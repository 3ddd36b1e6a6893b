package dev.stele.engine.plan.prune;

import dev.stele.api.table.IndexDescriptor;
import dev.stele.engine.source.Split;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A way to find, by a table's indexes, the rows for which a predicate may be TRUE. Immutable. */
public sealed interface IndexSearch
    permits IndexSearch.All, IndexSearch.Any, ValueSearch, WordSearch {
  /**
   * Rows of one split, in a bitmap that the caller owns.
   *
   * @param exact whether the predicate is TRUE for all of them
   */
  record Found(RoaringBitmap rows, boolean exact) {}

  /** Null if the split lacks an index that is needed, or if searching it would not pay. */
  @Nullable Found search(Split split);

  /** The indexes that it may use. */
  Stream<IndexDescriptor> indexes();

  /**
   * An AND.
   *
   * @param complete whether every operand is among the parts
   */
  record All(List<IndexSearch> parts, boolean complete) implements IndexSearch {
    @Override
    public @Nullable Found search(Split split) {
      RoaringBitmap rows = null;
      boolean exact = complete;
      for (IndexSearch part : parts) {
        Found found = part.search(split);
        exact &= found != null && found.exact();
        if (found != null) {
          rows = rows == null ? found.rows() : RoaringBitmap.and(rows, found.rows());
          if (rows.isEmpty()) {
            return new Found(rows, true);
          }
        }
      }
      return rows == null ? null : new Found(rows, exact);
    }

    @Override
    public Stream<IndexDescriptor> indexes() {
      return parts.stream().flatMap(IndexSearch::indexes);
    }
  }

  /** An OR. */
  record Any(List<IndexSearch> parts) implements IndexSearch {
    @Override
    public @Nullable Found search(Split split) {
      RoaringBitmap rows = new RoaringBitmap();
      boolean exact = true;
      for (IndexSearch part : parts) {
        Found found = part.search(split);
        if (found == null) {
          return null;
        }
        rows.or(found.rows());
        exact &= found.exact();
      }
      return new Found(rows, exact);
    }

    @Override
    public Stream<IndexDescriptor> indexes() {
      return parts.stream().flatMap(IndexSearch::indexes);
    }
  }
}
