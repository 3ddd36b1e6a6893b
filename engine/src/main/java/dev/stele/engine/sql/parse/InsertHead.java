package dev.stele.engine.sql.parse;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an INSERT says before its rows: {@code INSERT INTO table [WITH LABEL label] [(columns)]}.
 * Places are token indexes.
 *
 * @param table the parts of the table's name
 * @param columnsAt where each listed column is named; empty if there is no list
 * @param sourceAt where VALUES or the query begins
 */
public record InsertHead(
    List<String> table,
    int tableAt,
    @Nullable String label,
    List<Integer> columnsAt,
    int sourceAt) {
  public static InsertHead parse(Tokens tokens) {
    if (tokens.get(1).is("OVERWRITE") || tokens.get(1).is("IGNORE")) {
      throw tokens.unsupported("INSERT " + tokens.get(1).keyword(), 1);
    }
    int tableAt = tokens.expect("INTO", 1);
    if (tokens.get(tableAt).is("TABLE")) {
      tableAt++;
    }
    List<Integer> parts = names(tokens, tableAt, ".", "a table's name");
    int next = parts.getLast() + 1;
    if (tokens.get(next).is("PARTITION")) {
      throw tokens.unsupported("Naming the PARTITION of an INSERT", next);
    }
    String label = null;
    if (tokens.get(next).is("WITH")
        && tokens.get(next + 1).is("LABEL")
        && !tokens.get(next + 2).is("AS")) {
      Token name = tokens.get(next + 2);
      if (!name.isName() && name.kind() != Token.Kind.STRING) {
        throw tokens.expected("a label", next + 2);
      }
      label = name.text();
      next += 3;
    }
    List<Integer> columnsAt = List.of();
    if (tokens.get(next).is("(") && !tokens.get(next + 1).beginsQuery()) {
      columnsAt = names(tokens, next + 1, ",", "a column's name");
      next = tokens.expect(")", columnsAt.getLast() + 1);
    }
    Token source = tokens.get(next);
    if (!source.is("VALUES") && !source.is("VALUE") && !source.beginsQuery()) {
      throw tokens.expected("VALUES or a query", next);
    }
    List<String> table = parts.stream().map(part -> tokens.get(part).text()).toList();
    return new InsertHead(table, tableAt, label, columnsAt, next);
  }

  private static List<Integer> names(Tokens tokens, int first, String separator, String what) {
    List<Integer> names = new ArrayList<>();
    for (int index = first; names.isEmpty() || tokens.get(index - 1).is(separator); index += 2) {
      if (!tokens.get(index).isName()) {
        throw tokens.expected(what, index);
      }
      names.add(index);
    }
    return names;
  }
}
