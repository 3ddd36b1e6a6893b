package dev.stele.engine.storage.index;

import dev.stele.api.expression.Literal;
import dev.stele.api.type.DataType;
import dev.stele.engine.storage.encoding.ByteSink;
import dev.stele.engine.storage.encoding.ByteSource;
import dev.stele.engine.storage.encoding.PageCodec;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import dev.stele.engine.vector.VectorBuilder;

/**
 * Ascending terms, and what the page says about them.
 *
 * <pre>
 * unsigned  how many terms
 * for each 4,096 of them, a block as in {@link PageCodec}, without a lexicon
 * ...       the rest
 * </pre>
 */
final class TermPage implements IndexPages.Decoded {
  private final DataType type;
  private final Vector terms;
  private final ByteSource rest;

  TermPage(ByteSource in, DataType type, Scratch scratch) {
    VectorBuilder builder = VectorBuilder.of(type);
    Scratch.Mark mark = scratch.mark();
    for (int left = in.readCount(); left > 0; left -= Batch.MAX_ROWS) {
      int size = Math.min(left, Batch.MAX_ROWS);
      builder.append(PageCodec.read(in, size, TermPage::noLexicon, scratch).read(scratch));
      scratch.release(mark);
    }
    this.type = type;
    this.terms = builder.build();
    this.rest = in;
  }

  /** Writes the values at {@code positions[0..count)}, none of which is NULL. */
  static void writeTerms(Vector values, int[] positions, int count, ByteSink out, Scratch scratch) {
    out.writeUnsigned(count);
    Scratch.Mark mark = scratch.mark();
    for (int from = 0; from < count; from += Batch.MAX_ROWS) {
      int size = Math.min(count - from, Batch.MAX_ROWS);
      int[] rows = scratch.ints();
      System.arraycopy(positions, from, rows, 0, size);
      Vector block =
          switch (values.gather(rows, size, scratch).with(size, null)) {
            case DictionaryVector coded -> StringVector.flatten(coded, scratch);
            case LongVector longs -> LongVector.of(size, longs.values(), null);
            case Vector other -> other;
          };
      PageCodec.write(block, null, out, scratch);
      scratch.release(mark);
    }
  }

  /** How many terms are less than a value, or else less than or equal to it. */
  int countBefore(Literal value, boolean orEqual) {
    int low = 0;
    int high = terms.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order = terms.literal(middle, type).compareTo(value);
      if (order < 0 || (order == 0 && orEqual)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  int size() {
    return terms.size();
  }

  ByteSource rest() {
    return rest.copy();
  }

  @Override
  public long retainedBytes() {
    return terms.retainedBytes() + rest.retainedBytes();
  }

  private static StringVector noLexicon() {
    throw new IllegalStateException("Terms are written without a lexicon");
  }
}
