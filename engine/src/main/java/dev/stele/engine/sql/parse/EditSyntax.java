package dev.stele.engine.sql.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * An UPDATE or a DELETE, taken apart. Places are indexes of the statement's own tokens.
 *
 * <pre>
 * UPDATE target SET column = value [, ...] [FROM tables] [WHERE condition]
 * DELETE FROM target [USING tables] [WHERE condition]
 * </pre>
 *
 * @param assignments none for a DELETE
 * @param joins whether other tables are named
 * @param query the rest, spelt as {@code SELECT values [FROM tables] [WHERE condition]} with the
 *     same parameters and the same places in the user's text
 */
public record EditSyntax(Target target, List<Assignment> assignments, boolean joins, Tokens query) {
  private static final Set<String> REFUSED_CLAUSES =
      Set.of("ORDER", "LIMIT", "GROUP", "HAVING", "UNION");

  /**
   * The left of one {@code column = value}.
   *
   * @param nameAt the parts of the column's name, which may be qualified
   * @param toDefault whether the value is DEFAULT, for which the query has a NULL
   */
  public record Assignment(List<Integer> nameAt, boolean toDefault) {}

  public static EditSyntax parse(Tokens tokens) {
    boolean update = tokens.get(0).is("UPDATE");
    Target target = Target.parse(tokens, update ? 1 : tokens.expect("FROM", 1), true);
    int refused = tokens.find(target.end(), index -> beginsRefusedClause(tokens, index));
    if (tokens.get(refused).is(")")) {
      throw tokens.unexpected(refused);
    }
    if (refused < tokens.end()) {
      throw tokens.unsupported(
          tokens.get(refused).keyword() + " in " + (update ? "an UPDATE" : "a DELETE"), refused);
    }
    List<Token> query = new ArrayList<>(List.of(tokens.get(0).as("SELECT")));
    List<Assignment> assignments = new ArrayList<>();
    int next = target.end();
    if (update) {
      next = assignments(tokens, tokens.expect("SET", next), assignments, query);
    } else {
      query.add(tokens.get(0).as("NULL"));
    }
    boolean joins = tokens.get(next).is(update ? "FROM" : "USING");
    if (joins) {
      query.add(tokens.get(next++).as("FROM"));
    } else if (!tokens.get(next).is("WHERE") && next != tokens.end()) {
      throw tokens.expected("WHERE or the end of the statement", next);
    }
    copy(tokens, next, tokens.end(), query);
    return new EditSyntax(target, assignments, joins, tokens.rearranged(query));
  }

  /** Reads the SET list, and returns the index after it. Brackets keep a value from an alias. */
  private static int assignments(
      Tokens tokens, int first, List<Assignment> out, List<Token> query) {
    for (int next = first; ; ) {
      List<Integer> nameAt = tokens.names(next, ".", "a column's name");
      int start = tokens.expect("=", nameAt.getLast() + 1);
      int end = tokens.find(start, index -> endsValue(tokens, index));
      if (end == start) {
        throw tokens.expected("a value", start);
      }
      boolean toDefault = end == start + 1 && tokens.get(start).is("DEFAULT");
      out.add(new Assignment(nameAt, toDefault));
      if (toDefault) {
        query.add(tokens.get(start).as("NULL"));
      } else {
        query.add(tokens.get(start).as("("));
        copy(tokens, start, end, query);
        query.add(tokens.get(end).as(")"));
      }
      if (!tokens.get(end).is(",")) {
        return end;
      }
      query.add(tokens.get(end));
      next = end + 1;
    }
  }

  private static boolean endsValue(Tokens tokens, int index) {
    Token token = tokens.get(index);
    Token previous = tokens.get(index - 1);
    return token.is(",")
        || (!previous.is(".")
            && (token.is("WHERE") || (token.is("FROM") && !previous.is("DISTINCT"))));
  }

  private static boolean beginsRefusedClause(Tokens tokens, int index) {
    return REFUSED_CLAUSES.contains(tokens.get(index).keyword()) && !tokens.get(index - 1).is(".");
  }

  private static void copy(Tokens tokens, int from, int to, List<Token> out) {
    for (int index = from; index < to; index++) {
      out.add(tokens.get(index));
    }
  }
}
