package dev.stele.engine.sql.parse.ddl;

/** A default or a partition value, which takes its type from its column. */
public sealed interface ValueSyntax {
  /** A string, a number, TRUE or FALSE. */
  record Text(String text) implements ValueSyntax {}

  /** A value that is written as a word. */
  enum Keyword implements ValueSyntax {
    NULL,
    MIN_VALUE,
    MAXVALUE,
    CURRENT_TIMESTAMP,
    CURRENT_DATE
  }
}
