package dev.stele.server.cli;

import dev.stele.client.UpdateCount;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text as a terminal shows it. */
final class TerminalText {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\n]]");

  private TerminalText() {}

  /** Spells out control characters, but for line feeds, so that a terminal does not obey them. */
  static String printable(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(control -> Matcher.quoteReplacement(spell(control.group().charAt(0))));
  }

  /** How many cells of a terminal a line takes, with two for an ideograph. */
  static int width(String line) {
    return line.codePoints().map(point -> Character.isIdeographic(point) ? 2 : 1).sum();
  }

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  private static String spell(char control) {
    return switch (control) {
      case '\t' -> "\\t";
      case '\r' -> "\\r";
      default -> "\\x%02x".formatted((int) control);
    };
  }

  /** How many rows a write wrote, with the noun. */
  static String rows(UpdateCount count) {
    return count.rows() == UpdateCount.UNKNOWN_ROWS ? "the rows" : count(count.rows(), "row");
  }

  static void warn(UpdateCount count) {
    count.warnings().forEach(text -> System.err.println("Warning: " + printable(text)));
  }
}
