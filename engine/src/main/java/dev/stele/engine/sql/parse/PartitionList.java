package dev.stele.engine.sql.parse;

import java.util.List;

/**
 * {@code PARTITION (name, ...)} or {@code PARTITION name}. Places are token indexes.
 *
 * @param namesAt where each partition is named
 * @param end the index after the clause
 */
record PartitionList(List<Integer> namesAt, int end) {
  /** Whether such a clause begins at an index, and not an alias that is spelt like its keyword. */
  static boolean beginsAt(Tokens tokens, int index) {
    Token next = tokens.get(index + 1);
    return (tokens.get(index).is("PARTITION") || tokens.get(index).is("PARTITIONS"))
        && (next.is("(") || (next.isName() && !Respeller.isReserved(next) && !next.is("SET")));
  }

  static PartitionList parse(Tokens tokens, int index) {
    if (!tokens.get(index + 1).is("(")) {
      return new PartitionList(List.of(index + 1), index + 2);
    }
    if (tokens.get(index + 2).is("*")) {
      throw tokens.unsupported("PARTITION (*)", index);
    }
    List<Integer> names = tokens.names(index + 2, ",", "a partition's name");
    return new PartitionList(names, tokens.expect(")", names.getLast() + 1));
  }
}
