package dev.stele.engine.sql.parse;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.sql.parse.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tokens of one statement. A token's index stands for its place in the user's text. */
public final class Tokens {
  /** How deep operations and joins may nest, so that no later step overflows its stack. */
  public static final int MAX_DEPTH = 400;

  /**
   * How many of those levels a bracket or CASE takes in the parser, whose stack frames are large.
   */
  static final int BRACKET_DEPTH = 2;

  /** How many of those levels a query takes. */
  public static final int QUERY_DEPTH = 4;

  private static final int SHOWN_CHARACTERS = 40;
  private static final int MAX_CHARACTERS = 64 << 20;
  private static final int MAX_COUNT = 4_000_000;

  private final String sql;
  private final List<Token> tokens = new ArrayList<>();
  private final List<Integer> parameterMarks = new ArrayList<>();

  /** Reads one statement. Semicolons at its end are dropped. */
  public Tokens(String sql) {
    this.sql = sql;
    if (sql.length() > MAX_CHARACTERS) {
      throw tooLong(MAX_CHARACTERS, "characters");
    }
    Lexer lexer = new Lexer(sql);
    Token token = lexer.next();
    for (; token.kind() != Kind.END && !token.is(";"); token = lexer.next()) {
      if (tokens.size() == MAX_COUNT) {
        throw tooLong(MAX_COUNT, "tokens");
      }
      if (token.is("?")) {
        parameterMarks.add(tokens.size());
      }
      tokens.add(token);
      if (token.kind() == Kind.UNTERMINATED) {
        throw error(ErrorCode.SYNTAX_ERROR, "Unclosed " + token.text(), tokens.size() - 1);
      }
    }
    tokens.add(new Token(Kind.END, "", token.start(), token.start()));
    while (token.is(";")) {
      token = lexer.next();
    }
    if (token.kind() != Kind.END) {
      throw error(
          ErrorCode.SYNTAX_ERROR, "Expected one statement, but found another after ';'", end());
    }
  }

  private Tokens(Tokens original, List<Token> rearranged) {
    sql = original.sql;
    for (Token token : rearranged) {
      if (token.is("?")) {
        parameterMarks.add(tokens.size());
      }
      tokens.add(token);
    }
    tokens.add(original.get(original.end()));
  }

  /** Another statement over the same text, whose errors point at the places of its tokens. */
  Tokens rearranged(List<Token> newTokens) {
    return new Tokens(this, newTokens);
  }

  /** The token at an index; END for any index outside the statement. */
  public Token get(int index) {
    return tokens.get(index < 0 || index > end() ? end() : index);
  }

  /** The index of END. */
  public int end() {
    return tokens.size() - 1;
  }

  /** The indexes of the {@code ?} marks, ascending. */
  public List<Integer> parameterMarks() {
    return parameterMarks;
  }

  /** The user's text from the token at {@code from} to the one before {@code to}. */
  public String text(int from, int to) {
    return sql.substring(get(from).start(), get(to - 1).end());
  }

  /** The first index from {@code from} that passes the test outside brackets, or ends the list. */
  public int find(int from, IntPredicate test) {
    int depth = 0;
    int index = from;
    for (; index < end(); index++) {
      int nesting = get(index).nesting();
      if (depth == 0 && (nesting < 0 || test.test(index))) {
        break;
      }
      depth += nesting;
    }
    return index;
  }

  /** Checks for a keyword or symbol, and returns the index after it. */
  public int expect(String keywordOrSymbol, int index) {
    if (!get(index).is(keywordOrSymbol)) {
      throw expected("'" + keywordOrSymbol + "'", index);
    }
    return index + 1;
  }

  /** The indexes of one or more names, with a separator between each two. */
  List<Integer> names(int first, String separator, String what) {
    List<Integer> names = new ArrayList<>();
    for (int index = first; names.isEmpty() || get(index - 1).is(separator); index += 2) {
      if (!get(index).isName()) {
        throw expected(what, index);
      }
      names.add(index);
    }
    return names;
  }

  public SteleException expected(String what, int index) {
    return error(
        ErrorCode.SYNTAX_ERROR, "Expected " + what + ", but found " + describe(index), index);
  }

  public SteleException unexpected(int index) {
    return error(ErrorCode.SYNTAX_ERROR, "Syntax error: did not expect " + describe(index), index);
  }

  public SteleException unsupported(String feature, int index) {
    return error(ErrorCode.NOT_SUPPORTED, feature + " is not supported", index);
  }

  public SteleException tooDeep(int index) {
    return error(
        ErrorCode.LIMIT_EXCEEDED,
        "The statement is too deep: it may nest %d operations or joins, %d brackets or %d queries"
            .formatted(MAX_DEPTH, MAX_DEPTH / BRACKET_DEPTH, MAX_DEPTH / QUERY_DEPTH),
        index);
  }

  /** An error that ends with the line and column of a token. */
  public SteleException error(ErrorCode code, String message, int index) {
    int offset = get(index).start();
    int lineStart = sql.lastIndexOf('\n', offset - 1) + 1;
    long line = 1 + sql.chars().limit(lineStart).filter(c -> c == '\n').count();
    int column = 1 + sql.codePointCount(lineStart, offset);
    return new SteleException(code, message + " (line " + line + ", column " + column + ")");
  }

  /** Runs a step that knows nothing of the text, and adds the token's place to its error. */
  public <T extends @Nullable Object> T at(int index, Supplier<T> step) {
    try {
      return step.get();
    } catch (SteleException failure) {
      throw error(failure.code(), failure.getMessage(), index);
    }
  }

  private static SteleException tooLong(int most, String what) {
    return new SteleException(
        ErrorCode.LIMIT_EXCEEDED,
        "A statement may have %d %s. Divide it, or load its rows from a file."
            .formatted(most, what));
  }

  /**
   * Whether a token stands where a password would, or the value of a property: after {@code ,
   * 'name' [=]}.
   */
  private boolean mayBeSecret(int index) {
    int nameAt = get(index - 1).is("=") ? index - 2 : index - 1;
    if (get(index).kind() == Kind.STRING
        && (Secrets.announcesPassword(get(index - 1))
            || Secrets.announcesPassword(get(index - 2)))) {
      return true;
    }
    return get(index).kind() != Kind.SYMBOL
        && get(nameAt).kind() == Kind.STRING
        && (get(nameAt - 1).is("(") || get(nameAt - 1).is(","));
  }

  private String describe(int index) {
    if (get(index).start() == get(index).end()) {
      return "the end of the statement";
    }
    if (mayBeSecret(index)) {
      return "a value";
    }
    String text = text(index, index + 1);
    String shown =
        text.length() > SHOWN_CHARACTERS ? text.substring(0, SHOWN_CHARACTERS) + "..." : text;
    return get(index).kind() == Kind.STRING ? "the string " + shown : "'" + shown + "'";
  }
}
