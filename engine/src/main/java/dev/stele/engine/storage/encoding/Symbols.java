package dev.stele.engine.storage.encoding;

import dev.stele.engine.vector.StringVector;
import org.jspecify.annotations.Nullable;

/** Splits one column's text into the symbols of {@link SymbolEncoding}. Not thread-safe. */
public abstract sealed class Symbols permits FsstSymbols, WordSymbols {
  private static final int MIN_TEXT_BYTES = 16 << 10;
  private static final int WORD_SAMPLE_BYTES = 256 << 10;
  private static final int FSST_SAMPLE_BYTES = 24 << 10;
  private static final int SAMPLE_BYTES_PER_VALUE = 512;

  /** FSST seldom shrinks text further than this, so it is not trained if words do. */
  private static final double GOOD_RATIO = 0.35;

  private static final double WORTHWHILE_RATIO = 0.9;

  Symbols() {}

  /** The symbols that suit a whole column best, or null if it is best left plain. */
  public static @Nullable Symbols choose(StringVector column) {
    long total = PlainTextEncoding.totalLength(column);
    if (total < MIN_TEXT_BYTES) {
      return null;
    }
    Symbols best = WordSymbols.train(sample(column, total, WORD_SAMPLE_BYTES), total);
    if (best.expectedRatio() > GOOD_RATIO) {
      int wanted = Math.clamp(total / 16, FSST_SAMPLE_BYTES / 4, FSST_SAMPLE_BYTES);
      Symbols fsst = FsstSymbols.train(sample(column, total, wanted), total);
      best = fsst.expectedRatio() < best.expectedRatio() ? fsst : best;
    }
    return best.expectedRatio() < WORTHWHILE_RATIO ? best : null;
  }

  /** The symbols by number. Encoding may add to them, so ask after the last page. */
  public abstract StringVector lexicon();

  /** The size of the codes and the lexicon over the size of the text, judged from the sample. */
  abstract double expectedRatio();

  /** How many symbols have one-byte codes. */
  abstract int shortCodes();

  /** Writes at most two bytes of codes for each byte of a value, and returns where they end. */
  abstract int encode(byte[] bytes, int start, int end, byte[] out, int position);

  /** The starts of values from all over the column. */
  private static StringVector sample(StringVector column, long total, int wanted) {
    long sampledLength = Math.clamp(total / column.size(), 1, SAMPLE_BYTES_PER_VALUE);
    int size = Math.clamp(wanted / sampledLength, 1, column.size());
    int[] starts = new int[size];
    int[] lengths = new int[size];
    int stride = column.size() / size;
    int count = 0;
    for (int taken = 0; count < size && taken < 2 * wanted; count++) {
      // The offset within each stride varies, so that a periodic column is sampled fairly.
      int row = count * stride + Math.floorMod((count * 0x9E3779B1) >>> 8, stride);
      starts[count] = column.starts()[row];
      lengths[count] = Math.min(column.lengths()[row], SAMPLE_BYTES_PER_VALUE);
      taken += lengths[count];
    }
    return new StringVector(count, column.bytes(), starts, lengths, null);
  }
}
