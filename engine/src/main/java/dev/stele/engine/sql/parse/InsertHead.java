package dev.stele.engine.sql.parse;

import java.util.List;

/**
 * What an INSERT says before its rows: {@code INSERT {INTO | OVERWRITE} [TABLE] target
 * [(columns)]}. Places are token indexes.
 *
 * @param columnsAt where each listed column is named; empty if there is no list
 * @param sourceAt where VALUES or the query begins
 */
public record InsertHead(Target target, boolean overwrite, List<Integer> columnsAt, int sourceAt) {
  public static InsertHead parse(Tokens tokens) {
    if (tokens.get(1).is("IGNORE")) {
      throw tokens.unsupported("INSERT IGNORE", 1);
    }
    boolean overwrite = tokens.get(1).is("OVERWRITE");
    int tableAt = overwrite ? 2 : tokens.expect("INTO", 1);
    Target target =
        Target.parse(tokens, tableAt + (tokens.get(tableAt).is("TABLE") ? 1 : 0), false);
    int next = target.end();
    List<Integer> columnsAt = List.of();
    if (tokens.get(next).is("(") && !tokens.get(next + 1).beginsQuery()) {
      columnsAt = tokens.names(next + 1, ",", "a column's name");
      next = tokens.expect(")", columnsAt.getLast() + 1);
    }
    Token source = tokens.get(next);
    if (!source.is("VALUES") && !source.is("VALUE") && !source.beginsQuery()) {
      throw tokens.expected("VALUES or a query", next);
    }
    return new InsertHead(target, overwrite, columnsAt, next);
  }
}
