package dev.stele.engine.expression;

import dev.stele.api.error.SteleException;
import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.IntegerBitmap;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates an expression of one text column once for each entry of the column's dictionary, and
 * keeps the results while that dictionary keeps arriving. A large dictionary is evaluated only when
 * as many rows as it has entries have come, so the cache at most doubles the work.
 */
final class DictionaryCache {
  private static final int ALWAYS_ENTRIES = 256;
  private static final int MOST_ENTRIES = 1 << 16;
  private static final long MOST_BYTES = 8 << 20;

  private final DataType type;
  private final Evaluator expression;
  private @Nullable StringVector dictionary;
  private long rowsSeen;
  private boolean tried;
  private @Nullable Results results;

  private DictionaryCache(DataType type, Evaluator expression) {
    this.type = type;
    this.expression = expression;
  }

  /** Wraps an evaluator that was compiled for a batch of just that column. */
  static Evaluator evaluator(int column, DataType type, Evaluator ofText) {
    DictionaryCache cache = new DictionaryCache(type, ofText);
    int[] only = {column};
    return batch -> {
      if (batch.column(column) instanceof DictionaryVector coded) {
        Results results = cache.resultsFor(coded, batch.scratch());
        if (results != null) {
          return results.lookUp(coded, batch.scratch());
        }
      }
      return ofText.evaluate(batch.project(only));
    };
  }

  /** Wraps a filter that was compiled for a batch of just that column. */
  static RowFilter filter(int column, RowFilter ofText) {
    DictionaryCache cache = new DictionaryCache(DataType.BOOLEAN, Filters.asValue(ofText));
    int[] only = {column};
    return (batch, out) -> {
      if (batch.column(column) instanceof DictionaryVector coded) {
        Results results = cache.resultsFor(coded, batch.scratch());
        if (results != null) {
          return results.passing().select(positions(coded, batch.scratch()), batch.size(), out);
        }
      }
      return ofText.select(batch.project(only), out);
    };
  }

  /** Each row's place among the results. */
  private static int[] positions(DictionaryVector coded, Scratch scratch) {
    boolean[] nulls = coded.nulls();
    int[] codes = coded.codes();
    if (nulls == null) {
      return codes;
    }
    int ofNull = coded.dictionary().size();
    int[] positions = scratch.ints();
    for (int i = 0; i < coded.size(); i++) {
      positions[i] = nulls[i] ? ofNull : codes[i];
    }
    return positions;
  }

  private @Nullable Results resultsFor(DictionaryVector coded, Scratch scratch) {
    StringVector entries = coded.dictionary();
    if (entries != dictionary) {
      dictionary = entries;
      rowsSeen = 0;
      tried = entries.size() > MOST_ENTRIES;
      results = null;
    }
    rowsSeen += coded.size();
    if (!tried && entries.size() <= Math.max(rowsSeen, ALWAYS_ENTRIES)) {
      tried = true;
      results = compute(entries, scratch);
    }
    return results;
  }

  /** Null if the results are too large, or if any entry fails: no row may be using that entry. */
  private @Nullable Results compute(StringVector entries, Scratch scratch) {
    VectorBuilder values = VectorBuilder.of(type);
    Scratch.Mark mark = scratch.mark();
    try {
      for (int from = 0; from < entries.size(); from += Batch.MAX_ROWS) {
        int count = Math.min(Batch.MAX_ROWS, entries.size() - from);
        values.append(expression.evaluate(Batch.slicing(List.of(entries), from, count, scratch)));
        scratch.release(mark);
        if (values.retainedBytes() > MOST_BYTES) {
          return null;
        }
      }
      boolean anyNull = values.build().nulls() != null;
      Vector absent = new ConstantValue(Literal.nullOf(DataType.STRING)).single();
      values.append(expression.evaluate(Batch.of(1, List.of(absent), scratch)));
      Vector all = values.build();
      return new Results(all, all.with(all.size(), null), anyNull, whereTrue(all));
    } catch (SteleException _) {
      return null;
    } finally {
      scratch.release(mark);
    }
  }

  private IntegerBitmap whereTrue(Vector results) {
    long[] places = new long[results.size()];
    int count = 0;
    for (int i = 0; type.equals(DataType.BOOLEAN) && i < results.size(); i++) {
      places[count] = i;
      count += (int) ((LongVector) results).values()[i] & 1;
    }
    return new IntegerBitmap(new LongVector(count, places, null, 0, results.size() - 1L));
  }

  /**
   * The result for each entry, and then the result for NULL.
   *
   * @param bare the same with no NULL marked
   * @param anyNull whether an entry's result may be NULL
   * @param passing for a filter, the places of the results that are TRUE
   */
  private record Results(Vector values, Vector bare, boolean anyNull, IntegerBitmap passing) {
    Vector lookUp(DictionaryVector coded, Scratch scratch) {
      int size = coded.size();
      int[] positions = positions(coded, scratch);
      boolean[] nulls = null;
      if (anyNull || coded.nulls() != null) {
        nulls = scratch.booleans();
        for (int i = 0; i < size; i++) {
          nulls[i] = values.isNull(positions[i]);
        }
      }
      return bare instanceof StringVector texts
          ? new DictionaryVector(size, positions, texts, nulls)
          : bare.gather(positions, size, scratch).with(size, nulls);
    }
  }
}
