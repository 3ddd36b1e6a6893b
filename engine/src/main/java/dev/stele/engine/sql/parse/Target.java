package dev.stele.engine.sql.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The table that a statement writes: its name, and in any order {@code PARTITION (names)}, {@code
 * WITH LABEL label} and an alias. Places are token indexes.
 *
 * @param table the parts of the table's name
 * @param partitionsAt where each partition is named; empty for the whole table
 * @param end the index after all of it
 */
public record Target(
    List<String> table,
    int tableAt,
    List<Integer> partitionsAt,
    @Nullable String label,
    @Nullable String alias,
    int end) {

  static Target parse(Tokens tokens, int tableAt, boolean takesAlias) {
    List<Integer> parts = tokens.names(tableAt, ".", "a table's name");
    List<Integer> partitionsAt = List.of();
    String label = null;
    String alias = null;
    int next = parts.getLast() + 1;
    while (true) {
      if (partitionsAt.isEmpty() && PartitionList.beginsAt(tokens, next)) {
        PartitionList partitions = PartitionList.parse(tokens, next);
        partitionsAt = partitions.namesAt();
        next = partitions.end();
      } else if (label == null && beginsLabel(tokens, next)) {
        label = label(tokens, next + 2);
        next += 3;
      } else if (takesAlias && alias == null && beginsAlias(tokens.get(next))) {
        next += tokens.get(next).is("AS") ? 1 : 0;
        if (!tokens.get(next).isName() || Respeller.isReserved(tokens.get(next))) {
          throw tokens.expected("an alias", next);
        }
        alias = tokens.get(next++).text();
      } else {
        List<String> table = parts.stream().map(part -> tokens.get(part).text()).toList();
        return new Target(table, tableAt, partitionsAt, label, alias, next);
      }
    }
  }

  private static boolean beginsLabel(Tokens tokens, int index) {
    return tokens.get(index).is("WITH")
        && tokens.get(index + 1).is("LABEL")
        && !tokens.get(index + 2).is("AS");
  }

  private static boolean beginsAlias(Token token) {
    return token.is("AS") || (token.isName() && !token.is("SET") && !Respeller.isReserved(token));
  }

  private static String label(Tokens tokens, int index) {
    Token name = tokens.get(index);
    if (!name.isName() && name.kind() != Token.Kind.STRING) {
      throw tokens.expected("a label", index);
    }
    return name.text();
  }
}
