package dev.stele.engine.storage.encoding;

import dev.stele.engine.vector.LongVector;
import dev.stele.engine.vector.RowSorter;
import dev.stele.engine.vector.StringVector;
import java.util.List;

/**
 * Symbols for prose and log messages: a symbol is a word with the space after it. The words that
 * are most frequent in a sample get one-byte codes, and others get two bytes as they turn up. Where
 * the vocabulary is small this is both tighter and faster than FSST.
 */
final class WordSymbols extends Symbols {
  private static final int SHORT_CODES = 208;
  private static final int MAX_WORDS = SHORT_CODES + (SymbolEncoding.ESCAPE - SHORT_CODES) * 256;
  private static final long EACH_BYTE = 0x0101010101010101L;

  private final TextDictionary words;
  private final double expectedRatio;

  private WordSymbols(TextDictionary words, double expectedRatio) {
    this.words = words;
    this.expectedRatio = expectedRatio;
  }

  static WordSymbols train(StringVector sample, long totalBytes) {
    TextDictionary seen = new TextDictionary(MAX_WORDS);
    long[] counts = new long[MAX_WORDS];
    long cost = 0;
    for (int row = 0; row < sample.size(); row++) {
      int end = sample.starts()[row] + sample.lengths()[row];
      for (int at = sample.starts()[row], length; at < end; at += length) {
        length = wordLength(sample.bytes(), at, end);
        int code = seen.codeOf(sample.bytes(), at, length);
        if (code == TextDictionary.FULL) {
          cost += 2L * length;
        } else {
          counts[code]++;
        }
      }
    }
    RowSorter.Key frequency =
        new RowSorter.Key(LongVector.of(seen.size(), counts, null), true, true);
    int[] ranked = RowSorter.order(List.of(frequency), seen.size());
    StringVector entries = seen.entries();
    TextDictionary words = new TextDictionary(MAX_WORDS);
    long lexiconBytes = 0;
    for (int rank = 0; rank < ranked.length; rank++) {
      int word = ranked[rank];
      int length = entries.lengths()[word];
      if (rank < SHORT_CODES) {
        words.codeOf(entries.bytes(), entries.starts()[word], length);
      }
      cost += counts[word] * (rank < SHORT_CODES ? 1 : 2);
      // Words seen once stand for those that the sample missed, which may all need escapes.
      if (counts[word] == 1) {
        cost += 2L * length;
      } else {
        lexiconBytes += length + 1;
      }
    }
    long sampled = PlainTextEncoding.totalLength(sample);
    return new WordSymbols(
        words, (cost + 1.0) / (sampled + 1) + (double) lexiconBytes / totalBytes);
  }

  @Override
  public StringVector lexicon() {
    return words.entries();
  }

  @Override
  double expectedRatio() {
    return expectedRatio;
  }

  @Override
  int shortCodes() {
    return SHORT_CODES;
  }

  @Override
  int encode(byte[] bytes, int start, int end, byte[] out, int position) {
    int written = position;
    for (int at = start, length; at < end; at += length) {
      length = wordLength(bytes, at, end);
      int word = words.codeOf(bytes, at, length);
      if (word == TextDictionary.FULL) {
        for (int i = 0; i < length; i++) {
          out[written++] = (byte) SymbolEncoding.ESCAPE;
          out[written++] = bytes[at + i];
        }
      } else {
        int beyond = word - SHORT_CODES;
        int isShort = beyond >> 31;
        int longCode = (SHORT_CODES + (beyond >> 8)) | (beyond << 8);
        Bytes.putChar(out, written, (char) ((word & isShort) | (longCode & ~isShort)));
        written += 2 + isShort;
      }
    }
    return written;
  }

  /** The bytes up to and including the next space, if it comes soon enough. */
  private static int wordLength(byte[] bytes, int start, int end) {
    int near = bytesBeforeSpace(Bytes.getPaddedLong(bytes, start));
    int far = bytesBeforeSpace(Bytes.getPaddedLong(bytes, start + Long.BYTES));
    int length = near + (far & -(near >>> 3)) + 1;
    return Math.min(length, Math.min(end - start, TextDictionary.SHORT_BYTES));
  }

  /** The position of the first space among eight bytes, or 8 if there is none. */
  private static int bytesBeforeSpace(long eight) {
    long differences = eight ^ (EACH_BYTE * ' ');
    long zeros = (differences - EACH_BYTE) & ~differences & (EACH_BYTE << 7);
    return Long.numberOfTrailingZeros(zeros) >>> 3;
  }
}
