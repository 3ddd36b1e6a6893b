package dev.stele.client;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The patterns by which JDBC and Flight SQL search metadata. */
public final class NamePattern {
  public static final char ESCAPE = '\\';

  private NamePattern() {}

  /** {@code %} is any text, {@code _} is one character, and no pattern matches every name. */
  public static Predicate<String> of(@Nullable String pattern) {
    if (pattern == null) {
      return name -> true;
    }
    StringBuilder regex = new StringBuilder();
    int[] points = pattern.codePoints().toArray();
    int at = 0;
    boolean inGroup = false;
    while (at < points.length) {
      int point = points[at++];
      if (point == '%') {
        // The first match of the text between two % is as good as any, so it is never retried.
        regex.append(inGroup ? ")" : "").append("(?>.*?");
        inGroup = true;
      } else if (point == '_') {
        regex.append('.');
      } else {
        int literal = point == ESCAPE && at < points.length ? points[at++] : point;
        regex.append("\\x{").append(Integer.toHexString(literal)).append('}');
      }
    }
    regex.append(inGroup ? "\\z)" : "");
    return Pattern.compile(regex.toString(), Pattern.DOTALL).asMatchPredicate();
  }
}
