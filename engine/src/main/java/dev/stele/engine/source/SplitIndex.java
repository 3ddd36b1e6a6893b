package dev.stele.engine.source;

import dev.stele.api.expression.Literal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * An index on a column of a {@link Split}. A row's number is its block's times the rows of a full
 * batch, plus its position in the block. The caller owns the bitmaps. Thread-safe.
 */
public sealed interface SplitIndex {
  /** Knows which blocks cannot hold a value. */
  non-sealed interface Blocks extends SplitIndex {
    /** All rows of the blocks that may hold one of the values, among which may be NULL. */
    RoaringBitmap rowsNear(List<Literal> values);
  }

  /** Lists the rows of each term. Terms are whole values, or else words. */
  non-sealed interface Terms extends SplitIndex {
    RoaringBitmap nullRows();

    /** Whether rows with this value are found, as terms or as NULLs, and are never unlisted. */
    boolean lists(Literal value);

    /** The rows whose value is too long to be a term. */
    RoaringBitmap unlistedRows();

    /**
     * Adds the rows that have a term between two bounds.
     *
     * @param low NULL if there is no lower bound
     * @param high null if there is no upper bound
     * @return how many were found; if that exceeds {@code limit}, the search has stopped short
     */
    long collect(
        Literal low,
        boolean lowIncluded,
        @Nullable Literal high,
        boolean highIncluded,
        long limit,
        RoaringBitmap rows);
  }
}
