package dev.stele.engine.sql.parse.ddl;

import dev.stele.api.error.ErrorCode;
import dev.stele.engine.sql.parse.Lexer;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Parses tokens, and words the first error. */
final class SyntaxErrors {
  private static final int SHOWN_CHARACTERS = 40;

  /**
   * Finding what was expected parses once for each token type, so a long statement goes without.
   */
  private static final int MAX_PROBED_TOKENS = 2_000;

  private SyntaxErrors() {}

  static DdlParser.StatementContext parse(String sql) {
    TokenStream tokens = TokenAdapter.tokens(sql);
    try {
      return parser(tokens).singleStatement().statement();
    } catch (ParseCancellationException e) {
      Token found = offendingToken(e);
      throw new Refusal(ErrorCode.SYNTAX_ERROR, found, describe(found, tokens, sql));
    }
  }

  private static DdlParser parser(TokenStream tokens) {
    DdlParser parser = new DdlParser(tokens);
    parser.removeErrorListeners();
    parser.setErrorHandler(new BailErrorStrategy());
    return parser;
  }

  private static Token offendingToken(ParseCancellationException failure) {
    if (failure.getCause() instanceof RecognitionException cause) {
      return cause.getOffendingToken();
    }
    throw failure;
  }

  private static String describe(Token found, TokenStream tokens, String sql) {
    String rest = sql.substring(found.getStartIndex());
    if (new Lexer(rest).next().kind() == dev.stele.engine.sql.parse.Token.Kind.UNTERMINATED) {
      return "this " + found.getText() + " is never closed";
    }
    int length = Math.min(found.getStopIndex() + 1 - found.getStartIndex(), SHOWN_CHARACTERS);
    String text = rest.isEmpty() ? "the end of the statement" : rest.substring(0, length);
    List<String> expected = expected(tokens, found.getTokenIndex());
    return expected.isEmpty()
        ? "did not expect " + text
        : "expected " + alternatives(expected) + ", but found " + text;
  }

  private static String alternatives(List<String> items) {
    String others = String.join(", ", items.subList(0, items.size() - 1));
    return others.isEmpty() ? items.getLast() : others + " or " + items.getLast();
  }

  /** The tokens with which parsing would get past this position. ANTLR itself knows only some. */
  private static List<String> expected(TokenStream tokens, int position) {
    List<String> expected = new ArrayList<>();
    if (position > MAX_PROBED_TOKENS) {
      return expected;
    }
    if (position == 0) {
      // The statements that do not come to this grammar.
      expected.addAll(List.of("SELECT", "INSERT", "EXPLAIN"));
    }
    boolean name = accepts(tokens, position, DdlParser.WORD);
    if (name) {
      expected.add("a name");
    }
    for (int type = 1; type <= DdlParser.VOCABULARY.getMaxTokenType(); type++) {
      String shown = show(type);
      boolean keyword = !shown.isEmpty() && Character.isUpperCase(shown.charAt(0));
      if (!shown.isEmpty() && !(name && keyword) && accepts(tokens, position, type)) {
        expected.add(shown);
      }
    }
    return expected;
  }

  private static boolean accepts(TokenStream tokens, int position, int type) {
    List<Token> probe = new ArrayList<>();
    for (int i = 0; i < position; i++) {
      probe.add(new CommonToken(tokens.get(i).getType()));
    }
    probe.add(new CommonToken(type));
    probe.add(new CommonToken(Token.EOF));
    try {
      parser(new CommonTokenStream(new ListTokenSource(probe))).singleStatement();
      return true;
    } catch (ParseCancellationException e) {
      return offendingToken(e).getTokenIndex() > position;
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
