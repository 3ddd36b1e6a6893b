package dev.stele.engine.sql.parse;

import dev.stele.api.expression.Literal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query that is spelt like a key lookup: {@code SELECT names FROM table WHERE name = constant
 * [AND ...] [LIMIT number]}. Only the spelling is judged here, and not what the names mean.
 *
 * @param shape the text with a {@code ?} in place of each compared constant, so that a literal
 *     query has the shape of its prepared form
 * @param constants one for each equality, in order
 */
public record LookupText(String shape, List<Literal> constants) {
  private static final int MAX_CHARACTERS = 16_384;

  /** Null if the query is spelt otherwise. Fails as the analyzer does on what it cannot read. */
  public static @Nullable LookupText parse(String sql, List<Literal> parameters) {
    if (sql.length() > MAX_CHARACTERS || !new Lexer(sql).next().is("SELECT")) {
      return null;
    }
    Tokens tokens = new Tokens(sql);
    ConstantReader reader = new ConstantReader(tokens, parameters);
    int next = 0;
    while (!tokens.get(next).is("WHERE")) {
      if (!isNamePart(tokens.get(next)) || reader.length(next++) > 0) {
        return null;
      }
    }
    StringBuilder shape = new StringBuilder();
    List<Literal> constants = new ArrayList<>();
    int copied = 0;
    do {
      int left = next + 1;
      int equals = endOfOperand(tokens, reader, left);
      int right = equals + 1;
      int constant = reader.length(left) > 0 ? left : right;
      if (!tokens.get(equals).is("=") || (reader.length(left) > 0) == (reader.length(right) > 0)) {
        return null;
      }
      constants.add(reader.read(constant));
      shape.append(sql, copied, tokens.get(constant).start()).append('?');
      copied = tokens.get(constant + reader.length(constant) - 1).end();
      next = endOfOperand(tokens, reader, right);
    } while (tokens.get(next).is("AND"));
    if (tokens.get(next).is("LIMIT") && tokens.get(next + 1).kind() == Token.Kind.NUMBER) {
      next += 2;
    }
    return next == tokens.end()
        ? new LookupText(shape.append(sql, copied, sql.length()).toString(), constants)
        : null;
  }

  private static boolean isNamePart(Token token) {
    return token.isName() || token.is(".") || token.is(",") || token.is("*");
  }

  /** The index after a constant, or after a name that may be qualified. */
  private static int endOfOperand(Tokens tokens, ConstantReader reader, int start) {
    if (reader.length(start) > 0) {
      return start + reader.length(start);
    }
    int index = start;
    while (tokens.get(index).isName() && tokens.get(index + 1).is(".")) {
      index += 2;
    }
    return tokens.get(index).isName() ? index + 1 : index;
  }
}
