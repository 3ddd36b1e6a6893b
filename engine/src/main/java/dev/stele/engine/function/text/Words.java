package dev.stele.engine.function.text;

import dev.stele.engine.vector.StringVector;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.cjk.CJKBigramFilter;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.TermToBytesRefAttribute;
import org.apache.lucene.analysis.tokenattributes.TypeAttribute;
import org.apache.lucene.analysis.util.CharTokenizer;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.Version;

/** Steps through the words of one text after another, stop words included. Not thread-safe. */
public final class Words {
  /** Names the releases whose Unicode tables decide the words. Others may split text otherwise. */
  public static final String RULES =
      "lucene-%d.%d java-%d"
          .formatted(Version.LATEST.major, Version.LATEST.minor, Runtime.version().feature());

  private static final int LONGEST_STOPWORD = 5;

  private final boolean stopwords;
  private final Tokenizer tokenizer;
  private final TokenStream stream;
  private final CharTermAttribute characters;
  private final TermToBytesRefAttribute bytes;
  private final TypeAttribute type;

  private Words(TextAnalysis analysis, boolean charactersBesidePairs) {
    stopwords = analysis.stopwords();
    tokenizer =
        switch (analysis.parser()) {
          case ENGLISH -> CharTokenizer.fromTokenCharPredicate(Character::isLetterOrDigit);
          case UNICODE, CHINESE -> new StandardTokenizer();
          case NONE -> throw new IllegalArgumentException("Whole values have no words");
        };
    TokenStream cased = analysis.lowerCase() ? new LowerCaseFilter(tokenizer) : tokenizer;
    stream =
        analysis.parser() == TextAnalysis.Parser.CHINESE
            ? new CJKBigramFilter(cased, CJKBigramFilter.HAN, charactersBesidePairs)
            : cased;
    characters = stream.addAttribute(CharTermAttribute.class);
    bytes = stream.getAttribute(TermToBytesRefAttribute.class);
    type = stream.addAttribute(TypeAttribute.class);
  }

  /** For text that is searched. Han characters come both alone and in pairs. */
  public static Words ofText(TextAnalysis analysis) {
    return new Words(analysis, true);
  }

  /** For what is searched for. A Han character comes alone only if it has no neighbour. */
  static Words ofQuery(TextAnalysis analysis) {
    return new Words(analysis, false);
  }

  /** Goes to just before the first word of a row. */
  public void start(StringVector text, int row) {
    start(
        new String(text.bytes(), text.starts()[row], text.lengths()[row], StandardCharsets.UTF_8));
  }

  void start(String text) {
    try {
      stream.close();
      tokenizer.setReader(new StringReader(text));
      stream.reset();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Goes to the next word, if there is one. */
  public boolean next() {
    try {
      return stream.incrementToken();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The word's UTF-8, which is valid until the next word. */
  public BytesRef word() {
    return bytes.getBytesRef();
  }

  /** The word, which is valid until the next. */
  CharTermAttribute characters() {
    return characters;
  }

  public boolean isStopword() {
    return stopwords
        && characters.length() <= LONGEST_STOPWORD
        && EnglishAnalyzer.ENGLISH_STOP_WORDS_SET.contains(
            characters.buffer(), 0, characters.length());
  }

  /** Whether the word is two Han characters, which take no place of their own in a phrase. */
  boolean isPair() {
    return type.type().equals(CJKBigramFilter.DOUBLE_TYPE);
  }
}
