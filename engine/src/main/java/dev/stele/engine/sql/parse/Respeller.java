package dev.stele.engine.sql.parse;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.expression.Literal;
import dev.stele.engine.sql.parse.Token.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Respells Doris's dialect for Calcite's parser. Every word that is not a keyword where it stands
 * is quoted, which frees the hundreds that Calcite reserves, and constants become placeholders.
 */
final class Respeller {
  private static final int MAX_LIST_VALUES = 1_000_000;
  private static final Set<String> RESERVED =
      Set.of(
          "ALL",
          "AND",
          "AS",
          "ASC",
          "BETWEEN",
          "BY",
          "CASE",
          "CROSS",
          "DESC",
          "DISTINCT",
          "ELSE",
          "EXISTS",
          "FROM",
          "FULL",
          "GROUP",
          "HAVING",
          "IN",
          "INNER",
          "IS",
          "JOIN",
          "LEFT",
          "LIKE",
          "LIMIT",
          "NATURAL",
          "NOT",
          "ON",
          "OR",
          "ORDER",
          "OUTER",
          "RIGHT",
          "SELECT",
          "THEN",
          "UNION",
          "USING",
          "WHEN",
          "WHERE",
          "WITH");
  private static final Set<String> CALLED_WITHOUT_BRACKETS =
      Set.of(
          "CURRENT_DATE",
          "CURRENT_TIME",
          "CURRENT_TIMESTAMP",
          "CURRENT_USER",
          "LOCALTIME",
          "LOCALTIMESTAMP");
  private static final Set<String> COMPARISONS = Set.of("=", "<>", "!=", "<", "<=", ">", ">=");

  private final Tokens tokens;
  private final ConstantReader constants;
  private final Spelling spelling;
  private final KeywordCalls keywordCalls;
  private final NestedSyntax nested;
  private final AnalyticSyntax analytic;
  private final JoinSyntax joins;

  /** For each depth of brackets, whether a SELECT there has yet to reach its FROM. */
  private final BitSet inSelectList = new BitSet();

  /** Whether the tokens so far end in a complete operand, so that an operator or alias is next. */
  private boolean afterOperand;

  /** The index of the last NOT that followed an operand, as in {@code x NOT LIKE y}. */
  private int infixNot = Integer.MIN_VALUE;

  private int openBrackets;
  private int openCases;

  private Respeller(Tokens tokens, ConstantReader constants, Spelling spelling) {
    this.tokens = tokens;
    this.constants = constants;
    this.spelling = spelling;
    keywordCalls = new KeywordCalls(tokens, spelling);
    nested = new NestedSyntax(tokens, spelling);
    analytic = new AnalyticSyntax(tokens, spelling);
    joins = new JoinSyntax(tokens, spelling);
  }

  static Spelling respell(Tokens tokens, ConstantReader constants, int from, int to) {
    Spelling spelling = new Spelling(from, to);
    Respeller respeller = new Respeller(tokens, constants, spelling);
    for (int index = from; index < to; index++) {
      respeller.respell(index);
    }
    return spelling;
  }

  static boolean isReserved(Token token) {
    return RESERVED.contains(token.keyword());
  }

  private void respell(int index) {
    Token token = tokens.get(index);
    if (afterOperand
        && !spelling.isSet(index)
        && LakeSyntax.at(tokens, constants, index)
            instanceof LakeSyntax(Placeholder clause, int end)) {
      afterTable(index, clause, end);
    }
    if (token.is("(")) {
      inSelectList.clear(++openBrackets);
      analytic.open(index, openBrackets);
      joins.open(index);
    } else if (token.is(")") && --openBrackets < 0) {
      throw tokens.unexpected(index);
    }
    if ((openBrackets + openCases + nested.depth()) * Tokens.BRACKET_DEPTH > Tokens.MAX_DEPTH) {
      throw tokens.tooDeep(index);
    }
    if (spelling.isSet(index)) {
      afterOperand = spelling.endsOperand(index, afterOperand);
    } else if (isQualified(index) || isAlias(index) || token.kind() == Kind.QUOTED_NAME) {
      name(index);
    } else if (isConstant(index)) {
      operand(index, new Placeholder.Constant(constants.read(index)), constants.length(index));
    } else if (token.kind() == Kind.VARIABLE) {
      String name = token.text().toLowerCase(Locale.ROOT);
      operand(
          index, new Placeholder.SystemVariable(name.replaceFirst("^(session|local)\\.", "")), 1);
    } else if (token.kind() == Kind.WORD) {
      word(index);
    } else {
      symbol(index);
    }
  }

  private boolean isQualified(int index) {
    return tokens.get(index).kind() == Kind.WORD
        && (tokens.get(index - 1).is(".") || tokens.get(index + 1).is("."));
  }

  private boolean isAlias(int index) {
    Token previous = tokens.get(index - 1);
    return tokens.get(index).kind() == Kind.STRING
        && (previous.is("AS") || (afterOperand && previous.kind() != Kind.STRING));
  }

  private boolean isConstant(int index) {
    Token token = tokens.get(index);
    Token previous = tokens.get(index - 1);
    boolean tested = previous.is("IS") || (previous.is("NOT") && tokens.get(index - 2).is("IS"));
    if (tested && Set.of("NULL", "TRUE", "FALSE", "UNKNOWN").contains(token.keyword())) {
      return false;
    }
    return !afterOperand && constants.length(index) > 0;
  }

  private void operand(int index, Placeholder placeholder, int length) {
    spelling.set(index, "?", placeholder);
    spelling.drop(index + 1, index + length);
    afterOperand = true;
  }

  private void name(int index) {
    spelling.set(index, quotedName(tokens, index));
    afterOperand = true;
  }

  static String quotedName(Tokens tokens, int index) {
    String name = tokens.get(index).text();
    if (name.isEmpty() || name.indexOf('\n') >= 0 || name.indexOf('\r') >= 0) {
      throw tokens.expected("a name that is not empty and has no line break", index);
    }
    return Lexer.quoteName(name);
  }

  private void keyword(int index, String text) {
    spelling.set(index, text);
    afterOperand = false;
  }

  private void symbol(int index) {
    Token token = tokens.get(index);
    switch (token.keyword()) {
      case "<=>" -> keyword(index, "IS NOT DISTINCT FROM");
      case "!=" -> keyword(index, "<>");
      case "==" -> keyword(index, "=");
      case "&&" -> keyword(index, "AND");
      case "||" -> keyword(index, "OR");
      case "!" -> keyword(index, "NOT");
      case "(" -> {
        if (!tokens.get(index - 1).is("IN") || !constantList(index)) {
          keyword(index, "(");
        }
      }
      case ")" -> {
        keyword(index, ")");
        afterOperand = true;
      }
      case "," -> keyword(index, joins.comma(index));
      case ".", "+", "-", "*", "/", "%", "=", "<>", "<", "<=", ">", ">=" ->
          keyword(index, token.text());
      case "|" -> bitOperator(index, "bitor", 0);
      case "&" -> bitOperator(index, "bitand", 1);
      case "<<" -> bitOperator(index, "bit_shift_left", 2);
      case ">>" -> bitOperator(index, "bit_shift_right", 2);
      case "^", "~" -> throw tokens.unsupported("The bit operator " + token.text(), index);
      case "[", "]", "{", "}", ":" -> afterOperand = nested.symbol(index, afterOperand);
      case "->", "->>" -> {
        if (!afterOperand || constants.length(index + 1) == 0) {
          throw afterOperand
              ? tokens.expected("a JSON path in quotes", index + 1)
              : tokens.unexpected(index);
        }
        spelling.set(
            index, "[?]", new Placeholder.JsonPath(token.is("->>"), constants.read(index + 1)));
        spelling.drop(index + 1, index + 1 + constants.length(index + 1));
      }
      case "@" -> throw tokens.unsupported("A user variable", index);
      default -> throw tokens.unexpected(index);
    }
  }

  private void bitOperator(int index, String function, int precedence) {
    spelling.set(index, "<< ? <<", new Placeholder.BitOperator(function, precedence, openBrackets));
    afterOperand = false;
  }

  /** Makes a bracketed list one placeholder, if it holds nothing but constants. */
  private boolean constantList(int open) {
    List<Literal> values = new ArrayList<>();
    int index = open;
    do {
      int length = constants.length(++index);
      if (length == 0) {
        return false;
      }
      if (values.size() == MAX_LIST_VALUES) {
        throw tokens.error(
            ErrorCode.LIMIT_EXCEEDED,
            "An IN list may have "
                + MAX_LIST_VALUES
                + " values. Load them into a table, and join it",
            open);
      }
      values.add(constants.read(index));
      index += length;
    } while (tokens.get(index).is(","));
    if (!tokens.get(index).is(")")) {
      return false;
    }
    spelling.set(open, "(?", new Placeholder.ConstantList(values));
    spelling.drop(open + 1, index);
    return true;
  }

  private void word(int index) {
    String word = tokens.get(index).keyword();
    LaterSyntax.refuse(tokens, index, afterOperand);
    boolean called = tokens.get(index + 1).is("(");
    if (nested.word(index, inSelectList.get(openBrackets))
        || (afterOperand ? joins.dropIndexHint(index) : keywordCalls.respell(index))) {
      return;
    }
    if (word.equals("COLLATE")) {
      spelling.drop(index, index + 2);
    } else if (analytic.word(index, openBrackets, afterOperand)) {
      afterOperand = false;
    } else if (afterOperand && joins.isStraightJoin(index)) {
      keyword(index, "JOIN");
    } else if (afterOperand && PartitionList.beginsAt(tokens, index)) {
      partitions(index);
    } else if ((afterOperand || infixNot == index - 1)
        && MatchOperators.respell(tokens, index, spelling)) {
      afterOperand = false;
    } else if (RESERVED.contains(word)
        && !(called && (word.equals("LEFT") || word.equals("RIGHT")))) {
      reserved(index, word);
    } else if (CALLED_WITHOUT_BRACKETS.contains(word) && !called) {
      spelling.set(index, Lexer.quoteName(word) + "()");
      afterOperand = true;
    } else if (!contextualKeyword(index, word)) {
      name(index);
    }
  }

  private void partitions(int index) {
    PartitionList list = PartitionList.parse(tokens, index);
    afterTable(index, new Placeholder.Partitions(list.namesAt()), list.end());
  }

  private void afterTable(int index, Placeholder clause, int end) {
    spelling.set(index, "FOR SYSTEM_TIME AS OF ?", clause);
    spelling.drop(index + 1, end);
  }

  private void reserved(int index, String word) {
    Token previous = tokens.get(index - 1);
    if (afterOperand && word.equals("NOT")) {
      infixNot = index;
    }
    keyword(index, word);
    switch (word) {
      case "JOIN" -> joins.dropDistribution(index);
      case "ASC", "DESC" -> afterOperand = true;
      case "CASE" -> openCases++;
      case "SELECT" -> {
        inSelectList.set(openBrackets);
        joins.dropSelectOptions(index);
      }
      case "FROM" ->
          inSelectList.set(openBrackets, previous.is("DISTINCT") && inSelectList.get(openBrackets));
      case "WHERE", "GROUP", "HAVING" -> {
        // Calcite takes these clauses only after a FROM.
        if (inSelectList.get(openBrackets)) {
          inSelectList.clear(openBrackets);
          spelling.set(index, "FROM `dual` " + word);
        }
      }
      case "BY" -> {
        if (!previous.is("GROUP") && !previous.is("ORDER") && !previous.is("PARTITION")) {
          throw tokens.unexpected(index);
        }
      }
      default -> {}
    }
  }

  /** Respells a word that is a keyword in some places and a name in the others. */
  private boolean contextualKeyword(int index, String word) {
    Token previous = tokens.get(index - 1);
    Token next = tokens.get(index + 1);
    boolean keyword =
        switch (word) {
          case "NULL", "TRUE", "FALSE" -> true;
          case "UNKNOWN" ->
              previous.is("IS") || (previous.is("NOT") && tokens.get(index - 2).is("IS"));
          case "END" -> afterOperand && openCases > 0;
          case "DIV", "MOD" -> afterOperand;
          case "OFFSET" -> afterOperand && (next.kind() == Kind.NUMBER || next.is("?"));
          case "ESCAPE" -> afterOperand && (next.kind() == Kind.STRING || next.is("?"));
          case "NULLS" -> afterOperand && (next.is("FIRST") || next.is("LAST"));
          case "ANY", "SOME" -> next.is("(") && COMPARISONS.contains(previous.keyword());
          case "FILTER" -> previous.is(")") && next.is("(");
          case "SEMI", "ANTI" -> joins.isFiltering(index, afterOperand);
          default -> false;
        };
    if (!keyword) {
      return false;
    }
    keyword(index, word);
    switch (word) {
      case "NULL", "TRUE", "FALSE", "UNKNOWN" -> afterOperand = true;
      case "END" -> {
        openCases--;
        afterOperand = true;
      }
      case "DIV" -> spelling.set(index, "/ ? /", new Placeholder.IntegerDivision());
      case "MOD" -> spelling.set(index, "%");
      case "NULLS" -> spelling.set(index + 1, next.keyword());
      case "SEMI", "ANTI" -> spelling.drop(index, index + 1);
      default -> {}
    }
    return true;
  }
}
