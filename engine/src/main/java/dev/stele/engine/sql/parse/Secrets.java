package dev.stele.engine.sql.parse;

import dev.stele.engine.metadata.SecretProperties;

/** Makes the text of a statement fit to show. */
public final class Secrets {
  private Secrets() {}

  /**
   * Hides passwords, and the value of every property, as in {@code ('name' = 'value')}. The text
   * may be cut off.
   */
  public static String hideIn(String sql) {
    StringBuilder shown = new StringBuilder();
    Lexer lexer = new Lexer(sql);
    int copied = 0;
    boolean afterName = false;
    boolean afterPassword = false;
    for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
      boolean quoted = token.kind() == Token.Kind.STRING;
      boolean value =
          quoted || token.kind() == Token.Kind.NUMBER || token.kind() == Token.Kind.UNTERMINATED;
      if ((afterName || afterPassword) && value) {
        shown.append(sql, copied, token.start()).append("'" + SecretProperties.HIDDEN + "'");
        copied = token.end();
      }
      afterPassword = announcesPassword(token) || (afterPassword && isFiller(token));
      afterName = quoted || (afterName && (token.is("=") || token.is("-")));
    }
    return shown.append(sql, copied, sql.length()).toString();
  }

  private static boolean isFiller(Token token) {
    return token.is("BY") || token.is("(") || token.is("=");
  }

  /** Whether the next string may be a password. */
  static boolean announcesPassword(Token token) {
    return token.is("IDENTIFIED") || token.is("PASSWORD");
  }
}
