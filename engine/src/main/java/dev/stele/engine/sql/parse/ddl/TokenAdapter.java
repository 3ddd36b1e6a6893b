package dev.stele.engine.sql.parse.ddl;

import dev.stele.engine.sql.parse.Lexer;
import dev.stele.engine.sql.parse.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.TokenStream;

/** Feeds the grammar from the lexer that queries use, so that both read text by the same rules. */
final class TokenAdapter {
  private static final Map<String, Integer> LITERAL_TYPES = literalTypes();

  private TokenAdapter() {}

  /** A token's text is its value, without quotes; its indexes are offsets in the statement. */
  static TokenStream tokens(String sql) {
    List<CommonToken> tokens = new ArrayList<>();
    Lexer lexer = new Lexer(sql);
    Token token;
    do {
      token = lexer.next();
      CommonToken adapted = new CommonToken(type(token), token.text());
      adapted.setStartIndex(token.start());
      adapted.setStopIndex(token.end() - 1);
      tokens.add(adapted);
    } while (token.kind() != Token.Kind.END);
    return new CommonTokenStream(new ListTokenSource(tokens));
  }

  private static int type(Token token) {
    return switch (token.kind()) {
      case WORD -> LITERAL_TYPES.getOrDefault(token.keyword(), DdlParser.WORD);
      case SYMBOL -> LITERAL_TYPES.getOrDefault(token.keyword(), DdlParser.OTHER);
      case QUOTED_NAME -> DdlParser.QUOTED_NAME;
      case STRING -> DdlParser.STRING;
      case NUMBER -> DdlParser.NUMBER;
      case VARIABLE -> DdlParser.VARIABLE;
      case UNTERMINATED -> DdlParser.OTHER;
      case END -> DdlParser.EOF;
    };
  }

  private static Map<String, Integer> literalTypes() {
    Map<String, Integer> types = new HashMap<>();
    for (int type = 1; type <= DdlParser.VOCABULARY.getMaxTokenType(); type++) {
      String quoted = DdlParser.VOCABULARY.getLiteralName(type);
      if (quoted != null) {
        types.put(Lexer.unquote(quoted), type);
      }
    }
    return types;
  }
}
