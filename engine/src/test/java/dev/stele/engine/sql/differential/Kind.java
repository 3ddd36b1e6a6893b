package dev.stele.engine.sql.differential;

import java.util.List;

/** A family of types, with a few values that Stele and DuckDB both write the same way. */
enum Kind {
  INTEGER(
      List.of("TINYINT", "SMALLINT", "INT", "BIGINT", "LARGEINT"), "-1", "0", "1", "2", "3", "5"),
  DECIMAL(
      List.of("DECIMAL(5,1)", "DECIMAL(18,2)", "DECIMAL(27,3)"),
      "-1.0",
      "0.5",
      "1.0",
      "2.0",
      "2.5"),
  FLOATING(List.of("FLOAT", "DOUBLE"), "-1e0", "0e0", "5e-1", "2e0", "3e0"),
  WIDE(
      List.of("LARGEINT"),
      "-18446744073709551616",
      "1",
      "9223372036854775807",
      "18446744073709551617"),
  TEXT(
      List.of("CHAR(24)", "VARCHAR(30)", "STRING"),
      "''",
      "'a'",
      "'A'",
      "'ab'",
      "'é'",
      "'a rather longer text'"),
  DATE(
      List.of("DATE"),
      "DATE '1969-12-31'",
      "DATE '2024-01-31'",
      "DATE '2024-02-29'",
      "DATE '2025-01-01'"),
  TIME(
      List.of("DATETIME", "DATETIME(6)"),
      "TIMESTAMP '1969-12-31 23:59:59'",
      "TIMESTAMP '2024-01-31 00:00:00'",
      "TIMESTAMP '2024-02-29 12:30:00'"),
  BOOLEAN(List.of("BOOLEAN"), "true", "false");

  private final String types;
  private final String values;

  Kind(List<String> types, String... values) {
    this.types = String.join(";", types);
    this.values = String.join(";", values);
  }

  /** Integers come up most, because they can do the most. */
  static Kind any(Dice dice) {
    return dice.oneIn(2) ? INTEGER : dice.pick(List.of(values()));
  }

  String type(Dice dice) {
    return dice.pick(types.split(";", -1));
  }

  String value(Dice dice) {
    return dice.pick(values.split(";", -1));
  }

  /** Mostly this kind, and sometimes another that compares with it. */
  Kind comparable(Dice dice) {
    if (!dice.oneIn(6)) {
      return this;
    }
    return switch (this) {
      case INTEGER, DECIMAL, FLOATING -> dice.pick(List.of(INTEGER, DECIMAL, FLOATING));
      case DATE, TIME -> dice.pick(List.of(DATE, TIME));
      default -> this;
    };
  }
}
