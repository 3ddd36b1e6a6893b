package dev.stele.engine.sql.parse;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Calcite's syntax tree for a range of tokens, and the way back from its nodes to those tokens. */
public final class Syntax {
  private static final Set<String> AFTER_SELECT_ITEM =
      Set.of(",", "FROM", "WHERE", "GROUP", "HAVING", "ORDER", "LIMIT", "UNION");

  /** Calcite's parser takes time quadratic in the number of tokens in one expression. */
  private static final int MAX_TOKENS = 100_000;

  private final Tokens tokens;
  private final int from;
  private final List<Placeholder> placeholders;
  private final SyntaxTrees trees;
  private final SqlNode root;

  private Syntax(
      Tokens tokens, ConstantReader constants, int from, int to, boolean query, SyntaxTrees trees) {
    this.trees = trees;
    this.tokens = tokens;
    this.from = from;
    if (from == to) {
      throw tokens.expected(query ? "a query" : "a value", from);
    }
    Spelling spelling = Respeller.respell(tokens, constants, from, to);
    if (spelling.tokenCount() > MAX_TOKENS) {
      throw tokens.error(
          ErrorCode.LIMIT_EXCEEDED,
          "A query may have " + MAX_TOKENS + " tokens, not counting IN lists of constants",
          from);
    }
    placeholders = spelling.placeholders();
    root = trees.get(spelling.text(), text -> parse(text, query));
  }

  private SqlNode parse(String text, boolean query) {
    // A last, blank line makes an error at the end of the input point past the last token.
    SqlParser parser = CalciteParser.of(text + "\n ");
    try {
      return query ? parser.parseQuery() : parser.parseExpression();
    } catch (SqlParseException failure) {
      SqlParserPos position = failure.getPos();
      int index = position == null ? from : from + position.getLineNum() - 1;
      throw failure.getCause() instanceof StackOverflowError
          ? tokens.tooDeep(index)
          : tokens.unexpected(index);
    }
  }

  /** Parses the tokens from an index to the statement's end as a query. */
  public static Syntax query(Tokens tokens, ConstantReader constants, int from) {
    return query(tokens, constants, from, SyntaxTrees.NONE);
  }

  /** The same, unless a query of its shape has been parsed before. */
  public static Syntax query(Tokens tokens, ConstantReader constants, int from, SyntaxTrees trees) {
    return new Syntax(tokens, constants, from, tokens.end(), true, trees);
  }

  public static Syntax expression(Tokens tokens, ConstantReader constants, int from, int to) {
    return new Syntax(tokens, constants, from, to, false, SyntaxTrees.NONE);
  }

  /** Parses another query, which has no parameters, as this one was parsed. */
  public Syntax another(String sql) {
    Tokens text = new Tokens(sql);
    return query(text, new ConstantReader(text, List.of()), 0, trees);
  }

  public SqlNode root() {
    return root;
  }

  public Tokens tokens() {
    return tokens;
  }

  /** What the node stands for; null if it is no placeholder. */
  public @Nullable Placeholder placeholder(SqlNode node) {
    return node instanceof SqlDynamicParam mark ? placeholders.get(mark.getIndex()) : null;
  }

  /** The index of the node's first token. */
  public int indexOf(SqlNode node) {
    return from + Math.max(0, node.getParserPosition().getLineNum() - 1);
  }

  /** The user's text for each item of a select list. */
  public List<String> itemTexts(SqlSelect select) {
    int start = indexOf(select);
    while (tokens.get(start).is("(")) {
      start++;
    }
    start = JoinSyntax.firstItem(tokens, start);
    List<String> texts = new ArrayList<>();
    while (texts.size() < select.getSelectList().size()) {
      int end = tokens.find(start, this::endsSelectItem);
      if (end <= start) {
        // Calcite takes a bare query for an argument, and then the other arguments for its items.
        throw tokens.expected("brackets of its own around this query", indexOf(select));
      }
      boolean string = end == start + 1 && tokens.get(start).kind() == Token.Kind.STRING;
      texts.add(string ? tokens.get(start).text() : tokens.text(start, end));
      start = end + 1;
    }
    return texts;
  }

  /** As {@link Tokens#at}. */
  public <T extends @Nullable Object> T at(SqlNode node, Supplier<T> step) {
    return tokens.at(indexOf(node), step);
  }

  public SteleException error(ErrorCode code, String message, SqlNode node) {
    return tokens.error(code, message, indexOf(node));
  }

  public SteleException unsupported(String feature, SqlNode node) {
    return tokens.unsupported(feature, indexOf(node));
  }

  private boolean endsSelectItem(int index) {
    Token previous = tokens.get(index - 1);
    return (AFTER_SELECT_ITEM.contains(tokens.get(index).keyword())
            || AnalyticSyntax.joinsQueries(tokens, index))
        && !previous.is("DISTINCT")
        && !previous.is(".");
  }
}
