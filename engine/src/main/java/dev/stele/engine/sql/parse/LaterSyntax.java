package dev.stele.engine.sql.parse;

import java.util.stream.IntStream;

/** Refuses, by name, the query syntax that Doris has and Stele lacks. */
final class LaterSyntax {
  private LaterSyntax() {}

  /** Throws if the word at the index begins such syntax. */
  static void refuse(Tokens tokens, int index, boolean afterOperand) {
    Token previous = tokens.get(index - 1);
    Token next = tokens.get(index + 1);
    String word = tokens.get(index).keyword();
    boolean found =
        switch (word) {
          case "INTO" -> true;
          case "COLLATE" -> !afterOperand || !isIdleCollation(tokens, next);
          case "LATERAL" -> !next.is("VIEW") && !next.is("UNNEST");
          case "XOR" -> afterOperand || !next.is("(");
          case "RECURSIVE" -> previous.is("WITH") && !next.is("AS");
          case "VALUES" -> next.is("(");
          case "TABLET", "TABLESAMPLE" -> afterOperand && next.is("(");
          case "X", "B" ->
              next.kind() == Token.Kind.STRING && next.start() == tokens.get(index).end();
          default -> false;
        };
    if (found) {
      throw tokens.unsupported(featureName(word), index);
    }
  }

  /**
   * Text compares by its bytes, so a binary collation changes nothing. Drivers name others to match
   * the fixed words of information_schema, in the case that those have.
   */
  private static boolean isIdleCollation(Tokens tokens, Token collation) {
    return collation.keyword().endsWith("_BIN")
        || (collation.isName()
            && IntStream.range(0, tokens.end())
                .anyMatch(at -> tokens.get(at).is("INFORMATION_SCHEMA")));
  }

  private static String featureName(String word) {
    return switch (word) {
      case "COLLATE" -> "COLLATE with any but a _bin collation";
      case "RECURSIVE" -> "WITH RECURSIVE";
      case "INTO" -> "SELECT ... INTO";
      case "VALUES" -> "VALUES outside INSERT";
      case "TABLET" -> "Naming a table's TABLET in a query";
      case "X", "B" -> "A binary string";
      default -> word;
    };
  }
}
