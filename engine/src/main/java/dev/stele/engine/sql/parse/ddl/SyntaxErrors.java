package dev.stele.engine.sql.parse.ddl;

import dev.stele.engine.sql.parse.Lexer;
import dev.stele.engine.sql.parse.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Parses tokens, and words the first error. */
final class SyntaxErrors {
  /**
   * Finding what was expected parses once for each token type, so a long statement goes without.
   */
  private static final int MAX_PROBED_TOKENS = 2_000;

  private SyntaxErrors() {}

  static DdlParser.StatementContext parse(Tokens text) {
    List<CommonToken> tokens = TokenAdapter.adapt(text);
    try {
      return parse(tokens);
    } catch (ParseCancellationException e) {
      int position = offendingToken(e).getTokenIndex();
      List<String> expected = expected(tokens.subList(0, position));
      throw expected.isEmpty()
          ? text.unexpected(position)
          : text.expected(alternatives(expected), position);
    }
  }

  private static DdlParser.StatementContext parse(List<CommonToken> tokens) {
    List<CommonToken> ended = new ArrayList<>(tokens);
    ended.add(new CommonToken(Token.EOF));
    DdlParser parser = new DdlParser(new CommonTokenStream(new ListTokenSource(ended)));
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    return parser.singleStatement().statement();
  }

  private static Token offendingToken(ParseCancellationException failure) {
    if (failure.getCause() instanceof RecognitionException cause) {
      return cause.getOffendingToken();
    }
    throw failure;
  }

  private static String alternatives(List<String> items) {
    String others = String.join(", ", items.subList(0, items.size() - 1));
    return others.isEmpty() ? items.getLast() : others + " or " + items.getLast();
  }

  /** The tokens with which parsing would go on after these. ANTLR itself knows only some. */
  private static List<String> expected(List<CommonToken> before) {
    List<String> expected = new ArrayList<>();
    if (before.size() > MAX_PROBED_TOKENS) {
      return expected;
    }
    if (before.isEmpty()) {
      // The statements that do not come to this grammar.
      expected.addAll(List.of("SELECT", "INSERT", "EXPLAIN"));
    }
    boolean name = accepts(before, DdlParser.WORD);
    if (name) {
      expected.add("a name");
    }
    for (int type = 1; type <= DdlParser.VOCABULARY.getMaxTokenType(); type++) {
      String shown = show(type);
      boolean keyword = !shown.isEmpty() && Character.isUpperCase(shown.charAt(0));
      if (!shown.isEmpty() && !(name && keyword) && accepts(before, type)) {
        expected.add(shown);
      }
    }
    return expected;
  }

  private static boolean accepts(List<CommonToken> before, int type) {
    List<CommonToken> probe = new ArrayList<>(before);
    probe.add(new CommonToken(type));
    try {
      parse(probe);
      return true;
    } catch (ParseCancellationException e) {
      return offendingToken(e).getTokenIndex() > before.size();
    }
  }

  private static String show(int type) {
    String literal = DdlParser.VOCABULARY.getLiteralName(type);
    if (literal != null) {
      return Character.isLetter(literal.charAt(1)) ? Lexer.unquote(literal) : literal;
    }
    return switch (type) {
      case DdlParser.STRING -> "a string";
      case DdlParser.NUMBER -> "a number";
      default -> "";
    };
  }
}
