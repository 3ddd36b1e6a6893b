package dev.stele.engine.function.text;

import dev.stele.engine.vector.Capacity;
import dev.stele.engine.vector.StringVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.CharArrayMap;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/** What a MATCH searches for. A query without a word matches nothing. Not thread-safe. */
public final class TextQuery {
  private static final Pattern SLOP = Pattern.compile("\\s~(\\d{1,9})(\\+?)\\s*\\z");
  private static final int OTHER_WORD = -1;

  /** Which of the query's words a text must have. */
  public enum Mode {
    ANY,
    ALL,
    /** All of them, stop words too, next to one another. */
    PHRASE;

    /** The name of the SQL function. */
    public String function() {
      return "match_" + name().toLowerCase(Locale.ROOT);
    }
  }

  private final Mode mode;
  private final Words words;

  /** The query's distinct words, numbered from 0. */
  private final CharArrayMap<Integer> numbers = new CharArrayMap<>(0, false);

  /** A bit for the length of each of those, modulo 64, which rules out most other words. */
  private final long lengths;

  private final List<String> terms = new ArrayList<>();
  private final Phrase phrase;
  private final BitSet seen = new BitSet();
  private int[] sentence = new int[0];

  public TextQuery(Mode mode, String query, TextAnalysis analysis) {
    this.mode = mode;
    this.words = Words.ofText(analysis);
    Matcher slop = SLOP.matcher(query);
    boolean sloppy = mode == Mode.PHRASE && slop.find();
    Words wanted = mode == Mode.PHRASE ? words : Words.ofQuery(analysis);
    List<Integer> sequence = new ArrayList<>();
    long lengthBits = 0;
    wanted.start(sloppy ? query.substring(0, slop.start()) : query);
    while (wanted.next()) {
      String word = wanted.characters().toString();
      if (mode == Mode.PHRASE ? !wanted.isPair() : !wanted.isStopword()) {
        if (!numbers.containsKey(word)) {
          numbers.put(word, numbers.size());
          lengthBits |= 1L << word.length();
          if (!wanted.isStopword()) {
            terms.add(word);
          }
        }
        sequence.add(numbers.get(word));
      }
    }
    this.lengths = lengthBits;
    this.phrase =
        new Phrase(
            sequence.stream().mapToInt(Integer::intValue).toArray(),
            sloppy ? Integer.parseInt(slop.group(1)) : 0,
            !sloppy || !slop.group(2).isEmpty());
  }

  public Mode mode() {
    return mode;
  }

  /** The distinct words that an index would list, which stop words are not. */
  public List<String> terms() {
    return terms;
  }

  /** Whether having any or all of the {@link #terms} is enough to match. */
  public boolean termsDecide() {
    return mode != Mode.PHRASE || phrase.length() == Math.min(terms.size(), 1);
  }

  public boolean matches(StringVector text, int row) {
    if (numbers.isEmpty()) {
      return false;
    }
    words.start(text, row);
    return mode == Mode.PHRASE ? hasPhrase() : hasWords(mode == Mode.ANY ? 1 : numbers.size());
  }

  private boolean hasWords(int count) {
    seen.clear();
    int missing = count;
    while (missing > 0 && words.next()) {
      int number = numberOfWord();
      if (number != OTHER_WORD && !seen.get(number)) {
        seen.set(number);
        missing--;
      }
    }
    return missing == 0;
  }

  private boolean hasPhrase() {
    int length = 0;
    while (words.next()) {
      if (length == sentence.length) {
        sentence = Arrays.copyOf(sentence, Capacity.grow(length, length + 1L));
      }
      if (!words.isPair()) {
        sentence[length++] = numberOfWord();
      }
    }
    return phrase.isIn(sentence, length);
  }

  private int numberOfWord() {
    CharTermAttribute word = words.characters();
    Integer number =
        ((lengths >>> word.length()) & 1) == 0
            ? null
            : numbers.get(word.buffer(), 0, word.length());
    return number == null ? OTHER_WORD : number;
  }
}
