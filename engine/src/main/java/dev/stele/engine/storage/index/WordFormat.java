package dev.stele.engine.storage.index;

import dev.stele.api.type.DataType;
import dev.stele.engine.function.text.TextAnalysis;
import dev.stele.engine.function.text.Words;
import dev.stele.engine.source.SplitIndex;
import dev.stele.engine.vector.DictionaryVector;
import dev.stele.engine.vector.RowSorter;
import dev.stele.engine.vector.Scratch;
import dev.stele.engine.vector.StringVector;
import dev.stele.engine.vector.StringVectorBuilder;
import dev.stele.engine.vector.Vector;
import java.io.IOException;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.BytesRefHash;
import org.roaringbitmap.RoaringBitmap;

/** Builds an {@link InvertedIndex} whose terms are words, other than stop words. */
record WordFormat(TextAnalysis analysis) implements IndexFormat {
  private static final int WORK_BYTES_PER_ROW = 16;

  /** Enough for words of five letters, of which every fourth is new. */
  private static final int WORK_BYTES_PER_TEXT_BYTE = 5;

  @Override
  public String signature() {
    return "words parser=%s lower_case=%s stopwords=%s %s"
        .formatted(analysis.parser(), analysis.lowerCase(), analysis.stopwords(), Words.RULES);
  }

  @Override
  public long workBytes(long rows, long textBytes) {
    return rows * WORK_BYTES_PER_ROW + textBytes * WORK_BYTES_PER_TEXT_BYTE;
  }

  @Override
  public void write(Vector values, int[] order, IndexOutput output, Scratch scratch)
      throws IOException {
    Occurrences occurrences = new Occurrences(order.length);
    RoaringBitmap nulls = new RoaringBitmap();
    StringVector terms = findWords(values, order, occurrences, nulls);
    InvertedIndexWriter writer =
        new InvertedIndexWriter(terms, nulls, new RoaringBitmap(), output, scratch);
    Occurrences.ByTerm rows = occurrences.invert(terms.size());
    for (int term : RowSorter.ascending(List.of(terms), terms.size())) {
      writer.add(term, rows.rows(), rows.start(term), rows.end(term));
    }
    writer.finish();
  }

  @Override
  public SplitIndex open(IndexPages pages, DataType type, int rowCount) {
    return new InvertedIndex(pages, type, Integer.MAX_VALUE);
  }

  /** Returns the distinct words, by the numbers that they have among the occurrences. */
  private StringVector findWords(
      Vector values, int[] order, Occurrences occurrences, RoaringBitmap nulls) {
    Vocabulary vocabulary = new Vocabulary(analysis);
    IntConsumer found = occurrences::add;
    int[][] ofEntry =
        values instanceof DictionaryVector coded
            ? vocabulary.splitEach(coded.dictionary())
            : new int[0][];
    for (int row = 0; row < order.length; row++) {
      if (values.isNull(order[row])) {
        nulls.add(row);
      } else if (values instanceof DictionaryVector coded) {
        for (int term : ofEntry[coded.codes()[order[row]]]) {
          occurrences.add(term);
        }
      } else {
        vocabulary.split((StringVector) values, order[row], found);
      }
      occurrences.endRow();
    }
    return vocabulary.terms.build();
  }

  /** Numbers words from 0 as they first appear. */
  private static final class Vocabulary {
    final StringVectorBuilder terms = new StringVectorBuilder();
    private final BytesRefHash numbers = new BytesRefHash();
    private final Words words;

    Vocabulary(TextAnalysis analysis) {
      this.words = Words.ofText(analysis);
    }

    void split(StringVector text, int row, IntConsumer found) {
      words.start(text, row);
      while (words.next()) {
        if (!words.isStopword()) {
          BytesRef word = words.word();
          int added = numbers.add(word);
          if (added >= 0) {
            terms.appendBytes(word.bytes, word.offset, word.length);
          }
          found.accept(added >= 0 ? added : -added - 1);
        }
      }
    }

    int[][] splitEach(StringVector texts) {
      int[][] numbered = new int[texts.size()][];
      for (int row = 0; row < numbered.length; row++) {
        IntStream.Builder found = IntStream.builder();
        split(texts, row, found);
        numbered[row] = found.build().toArray();
      }
      return numbered;
    }
  }
}
