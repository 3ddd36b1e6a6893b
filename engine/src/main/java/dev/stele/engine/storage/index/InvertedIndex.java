package dev.stele.engine.storage.index;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.source.SplitIndex;
import dev.stele.engine.storage.encoding.ByteSource;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The rows of each term of a segment's column. Looking one up reads the directory and one leaf.
 *
 * <pre>
 * page 0     {@link Postings} of the NULL rows
 * page 1     postings of the rows whose value is too long to be a term
 * leaves     each a {@link TermPage}, followed by each term's postings
 * last page  the directory: a term page with each leaf's first term, followed by an int for each
 *            leaf, which counts the rows in the postings of all leaves before it
 * </pre>
 *
 * @param longestText the most bytes that a term has
 */
record InvertedIndex(IndexPages pages, DataType type, int longestText) implements SplitIndex.Terms {
  private static final int NULLS = 0;
  private static final int UNLISTED = 1;
  private static final int FIRST_LEAF = 2;

  private record Rows(ByteSource postings) implements IndexPages.Decoded {
    @Override
    public long retainedBytes() {
      return postings.retainedBytes();
    }
  }

  @Override
  public RoaringBitmap nullRows() {
    return rowsOf(NULLS);
  }

  @Override
  public boolean lists(Literal value) {
    return !(value.value() instanceof String text)
        || text.getBytes(StandardCharsets.UTF_8).length <= longestText;
  }

  @Override
  public RoaringBitmap unlistedRows() {
    return rowsOf(UNLISTED);
  }

  @Override
  public long collect(
      Literal low,
      boolean lowIncluded,
      @Nullable Literal high,
      boolean highIncluded,
      long limit,
      RoaringBitmap rows) {
    TermPage directory = termPage(pages.count() - 1);
    int first = Math.max(0, directory.countBefore(low, true) - 1);
    int end = high == null ? directory.size() : directory.countBefore(high, highIncluded);
    if (end - first > 2) {
      ByteSource rowsBefore = directory.rest();
      int inside = rowsBefore.peekInt(end - 1) - rowsBefore.peekInt(first + 1);
      if (inside > limit) {
        return inside;
      }
    }
    long found = 0;
    for (int number = first; number < end && found <= limit; number++) {
      TermPage leaf = termPage(FIRST_LEAF + number);
      int from = number == first ? leaf.countBefore(low, !lowIncluded) : 0;
      int to =
          number < end - 1 || high == null ? leaf.size() : leaf.countBefore(high, highIncluded);
      ByteSource postings = leaf.rest();
      for (int term = 0; from < to && term < to && found <= limit; term++) {
        if (term < from) {
          Postings.skip(postings);
        } else {
          found += Postings.read(postings, limit - found, rows);
        }
      }
    }
    return found;
  }

  private TermPage termPage(int page) {
    return pages.read(page, (in, scratch) -> new TermPage(in, type, scratch));
  }

  private RoaringBitmap rowsOf(int page) {
    RoaringBitmap rows = new RoaringBitmap();
    Postings.read(
        pages.read(page, (in, _) -> new Rows(in)).postings().copy(), Long.MAX_VALUE, rows);
    return rows;
  }
}
