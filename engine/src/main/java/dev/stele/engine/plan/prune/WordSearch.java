package dev.stele.engine.plan.prune;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.IndexDescriptor;
import dev.stele.engine.source.Split;
import dev.stele.engine.source.SplitIndex;
import dev.stele.engine.vector.Batch;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds the rows that have any or all of some words. However many they are, that costs less than
 * splitting the text into words again.
 *
 * @param exact whether the words decide the match
 * @param negated whether the rows that do not match are wanted, in which case it is exact
 */
record WordSearch(
    IndexDescriptor index, List<Literal> words, boolean any, boolean exact, boolean negated)
    implements IndexSearch {
  @Override
  public @Nullable Found search(Split split) {
    if (!(split.index(index).orElse(null) instanceof SplitIndex.Terms terms)) {
      return null;
    }
    RoaringBitmap rows = any ? withAny(words, terms) : withAll(terms);
    if (negated) {
      int last = split.blockCount() - 1;
      rows.or(terms.nullRows());
      rows.flip(0, (long) last * Batch.MAX_ROWS + split.rowCount(last));
    }
    return new Found(rows, exact);
  }

  @Override
  public Stream<IndexDescriptor> indexes() {
    return Stream.of(index);
  }

  private RoaringBitmap withAll(SplitIndex.Terms terms) {
    RoaringBitmap rows = withAny(words.subList(0, Math.min(1, words.size())), terms);
    for (int i = 1; i < words.size() && !rows.isEmpty(); i++) {
      rows.and(withAny(words.subList(i, i + 1), terms));
    }
    return rows;
  }

  private static RoaringBitmap withAny(List<Literal> words, SplitIndex.Terms terms) {
    RoaringBitmap rows = new RoaringBitmap();
    words.forEach(word -> terms.collect(word, true, word, true, Long.MAX_VALUE, rows));
    return rows;
  }
}
