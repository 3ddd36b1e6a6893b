package dev.stele.engine.function.text;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.api.table.IndexDescriptor;
import dev.stele.api.table.TableDescriptor;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * How text becomes words.
 *
 * @param stopwords whether common English words such as "the" are left out
 */
public record TextAnalysis(Parser parser, boolean lowerCase, boolean stopwords) {
  public static final String PARSER = "parser";
  public static final String LOWER_CASE = "lower_case";
  public static final String STOPWORDS = "stopwords";

  /** For text that has no inverted index. */
  public static final TextAnalysis DEFAULT = new TextAnalysis(Parser.UNICODE, true, true);

  /** Where words end. */
  public enum Parser {
    /** The whole value is the one word. */
    NONE,
    /** A word is a run of letters and digits. */
    ENGLISH,
    /** Unicode's rules for word boundaries. */
    UNICODE,
    /** Unicode's rules, and each two neighbouring Han characters are a word too. */
    CHINESE;

    /** Finds a parser by name, in any letter case. */
    public static Parser named(String name) {
      List<String> names = Arrays.stream(values()).map(Parser::toString).toList();
      return values()[names.indexOf(oneOf(PARSER, name, names))];
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Reads an inverted index's properties. Fails with INVALID_DEFINITION for a bad value. */
  public static TextAnalysis of(IndexDescriptor index) {
    Map<String, String> properties = index.properties();
    String lowerCase = properties.getOrDefault(LOWER_CASE, "true");
    String stopwords = properties.getOrDefault(STOPWORDS, "default");
    return new TextAnalysis(
        Parser.named(properties.getOrDefault(PARSER, Parser.NONE.toString())),
        oneOf(LOWER_CASE, lowerCase, List.of("true", "false")).equals("true"),
        oneOf(STOPWORDS, stopwords, List.of("default", "none")).equals("default"));
  }

  /** That of the column's inverted index; of several, the first that has a parser. */
  public static TextAnalysis ofColumn(TableDescriptor table, int columnId) {
    return table.indexes().stream()
        .filter(index -> index.kind() == IndexDescriptor.Kind.INVERTED)
        .filter(index -> index.columnId() == columnId)
        .map(TextAnalysis::of)
        .min(Comparator.comparing(analysis -> !analysis.splitsWords()))
        .orElse(DEFAULT);
  }

  public boolean splitsWords() {
    return parser != Parser.NONE;
  }

  private static String oneOf(String property, String value, List<String> allowed) {
    String lower = value.toLowerCase(Locale.ROOT);
    if (!allowed.contains(lower)) {
      throw new SteleException(
          ErrorCode.INVALID_DEFINITION,
          "The index property '%s' must be one of %s, but is '%s'"
              .formatted(property, String.join(", ", allowed), value));
    }
    return lower;
  }
}
