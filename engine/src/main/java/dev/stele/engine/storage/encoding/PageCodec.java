package dev.stele.engine.storage.encoding;

import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.DoubleVector;
import dev.stele.engine.vector.Int128Vector;
import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.Page;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.Vector;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One block of one column; the reader knows how many rows it has. NULL rows hold some value too.
 *
 * <pre>
 * byte      1 if a NULL mask follows, otherwise 0
 * integers  1 for each NULL row, and 0 for each other
 * byte      the form of the values, then:
 *   0  integers
 *   1  128-bit values: their high halves as integers, then their low halves
 *   2  the IEEE 754 bits of doubles, as integers
 *   3  {@link PlainTextEncoding}
 *   4  entries of the column's {@link Lexicon}, by number, as integers
 *   5  {@link SymbolEncoding}
 * </pre>
 */
public final class PageCodec {
  private static final int LONGS = 0;
  private static final int INT128S = 1;
  private static final int DOUBLES = 2;
  private static final int PLAIN_TEXT = 3;
  private static final int DICTIONARY = 4;
  private static final int SYMBOLS = 5;

  private PageCodec() {}

  /**
   * Writes a batch-sized vector that is not empty. The caller stores its dictionary, or else the
   * symbols, as the column's lexicon.
   */
  public static void write(Vector block, @Nullable Symbols symbols, ByteSink out, Scratch scratch) {
    int size = block.size();
    writeNulls(block.nulls(), size, out, scratch);
    switch (block) {
      case LongVector longs -> {
        out.writeByte(LONGS);
        IntegerCodec.write(longs, out, scratch);
      }
      case Int128Vector wide -> {
        out.writeByte(INT128S);
        IntegerCodec.write(LongVector.of(size, wide.high(), null), out, scratch);
        IntegerCodec.write(LongVector.of(size, wide.low(), null), out, scratch);
      }
      case DoubleVector doubles -> {
        out.writeByte(DOUBLES);
        IntegerCodec.write(toBits(doubles, scratch.longs()), out, scratch);
      }
      case DictionaryVector coded -> {
        out.writeByte(DICTIONARY);
        IntegerCodec.write(coded.codes(), size, out, scratch);
      }
      case StringVector text -> writeText(text, symbols, out, scratch);
    }
  }

  /** Reads a page that owns its arrays. Integers get tight bounds, and text lies end to end. */
  public static Page read(
      ByteSource in, int size, Supplier<StringVector> lexicon, Scratch scratch) {
    Scratch.Mark mark = scratch.mark();
    try {
      boolean[] nulls = readNulls(in, size, scratch);
      return Page.of(readValues(in, size, lexicon, scratch).with(size, nulls));
    } finally {
      scratch.release(mark);
    }
  }

  /** Leaves in scratch space only the arrays that {@link Page#of} copies. */
  private static Vector readValues(
      ByteSource in, int size, Supplier<StringVector> lexicon, Scratch scratch) {
    int form = in.readByte();
    return switch (form) {
      case LONGS -> LongVector.of(size, IntegerCodec.read(in, size, scratch), null);
      case INT128S -> {
        long[] high = Arrays.copyOf(IntegerCodec.read(in, size, scratch), size);
        long[] low = Arrays.copyOf(IntegerCodec.read(in, size, scratch), size);
        yield new Int128Vector(size, high, low, null);
      }
      case DOUBLES -> fromBits(IntegerCodec.read(in, size, scratch), size);
      case PLAIN_TEXT -> PlainTextEncoding.read(in, size, scratch);
      case DICTIONARY -> {
        int[] codes = IntegerCodec.readInts(in, size, scratch.ints(), scratch);
        yield new DictionaryVector(size, codes, lexicon.get(), null);
      }
      case SYMBOLS -> SymbolEncoding.read(in, size, lexicon.get(), scratch);
      default -> throw new UnknownEncodingException("page form", SYMBOLS, form);
    };
  }

  private static void writeText(
      StringVector text, @Nullable Symbols symbols, ByteSink out, Scratch scratch) {
    int start = out.size();
    if (symbols != null) {
      out.writeByte(SYMBOLS);
      SymbolEncoding.write(text, symbols, out, scratch);
      if (out.size() - start < PlainTextEncoding.totalLength(text)) {
        return;
      }
      out.resize(start);
    }
    out.writeByte(PLAIN_TEXT);
    PlainTextEncoding.write(text, out, scratch);
  }

  private static void writeNulls(
      boolean @Nullable [] nulls, int size, ByteSink out, Scratch scratch) {
    out.writeByte(nulls == null ? 0 : 1);
    if (nulls != null) {
      long[] flags = scratch.longs();
      for (int i = 0; i < size; i++) {
        flags[i] = nulls[i] ? 1 : 0;
      }
      IntegerCodec.write(LongVector.of(size, flags, null), out, scratch);
    }
  }

  private static boolean @Nullable [] readNulls(ByteSource in, int size, Scratch scratch) {
    if (in.readByte() == 0) {
      return null;
    }
    long[] flags = IntegerCodec.read(in, size, scratch);
    boolean[] nulls = new boolean[size];
    for (int i = 0; i < size; i++) {
      nulls[i] = flags[i] != 0;
    }
    return nulls;
  }

  private static LongVector toBits(DoubleVector doubles, long[] bits) {
    double[] values = doubles.values();
    for (int i = 0; i < doubles.size(); i++) {
      bits[i] = Double.doubleToRawLongBits(values[i]);
    }
    return LongVector.of(doubles.size(), bits, null);
  }

  private static DoubleVector fromBits(long[] bits, int size) {
    double[] values = new double[size];
    for (int i = 0; i < size; i++) {
      values[i] = Double.longBitsToDouble(bits[i]);
    }
    return new DoubleVector(size, values, null);
  }
}
