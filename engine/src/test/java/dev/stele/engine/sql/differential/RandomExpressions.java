package dev.stele.engine.sql.differential;

import java.util.List;

/** Values and conditions over some columns, which mean the same in Stele and DuckDB. */
final class RandomExpressions {
  private final Dice dice;
  private final List<Term> columns;

  RandomExpressions(Dice dice, List<Term> columns) {
    this.dice = dice;
    this.columns = columns;
  }

  Term column() {
    List<Term> integers = columnsOf(Kind.INTEGER);
    return dice.pick(integers.isEmpty() || dice.oneIn(2) ? columns : integers);
  }

  /** A column of the kind, or a constant if there is none. */
  String column(Kind kind) {
    List<Term> candidates = columnsOf(kind);
    return candidates.isEmpty() ? kind.value(dice) : dice.pick(candidates).sql();
  }

  String value(Kind kind) {
    return switch (dice.below(16)) {
      case 0 -> "coalesce(%s, %s)".formatted(column(kind), operand(kind));
      case 1 ->
          "CASE WHEN %s THEN %s ELSE %s END"
              .formatted(comparison(), column(kind), dice.oneIn(3) ? "NULL" : operand(kind));
      case 2 -> "nullif(%s, %s)".formatted(column(kind), kind.value(dice));
      case 3, 4 -> computed(kind);
      default -> column(kind);
    };
  }

  String condition() {
    return switch (dice.below(10)) {
      case 0, 1 -> "(%s OR %s)".formatted(condition(), comparison());
      case 2 -> "(%s AND %s)".formatted(condition(), comparison());
      case 3 -> "(NOT %s)".formatted(condition());
      default -> comparison();
    };
  }

  /** Compares one of these columns with one of the others; mostly for equality. */
  String link(RandomExpressions others) {
    Term left = column();
    String name = left.sql().substring(left.sql().indexOf('.'));
    List<Term> namesakes =
        others.columnsOf(left.kind()).stream().filter(other -> other.sql().endsWith(name)).toList();
    String right =
        namesakes.isEmpty() || dice.oneIn(2)
            ? others.value(left.kind().comparable(dice))
            : dice.pick(namesakes).sql();
    return "(%s %s %s)".formatted(left.sql(), dice.oneIn(3) ? operator() : "=", right);
  }

  String aggregate(Kind kind) {
    String distinct = dice.oneIn(4) ? "DISTINCT " : "";
    int choice = dice.below(5);
    if (kind == Kind.INTEGER && choice < 2) {
      return choice == 0 ? "count(*)" : "count(" + distinct + column().sql() + ")";
    }
    // An aggregate of constants alone is left out: in a subquery it may be the outer query's.
    if (columnsOf(kind).isEmpty()) {
      return kind.value(dice);
    }
    boolean summable = List.of(Kind.INTEGER, Kind.DECIMAL, Kind.FLOATING).contains(kind);
    String call =
        summable && choice < 4
            ? "sum(" + distinct + value(kind) + ")"
            : dice.pick("min(", "max(") + value(kind) + ")";
    return dice.oneIn(8) ? call + " FILTER (WHERE " + comparison() + ")" : call;
  }

  private String computed(Kind kind) {
    return switch (kind) {
      case INTEGER ->
          dice.oneIn(4)
              ? "(%s %% 2)".formatted(column(kind))
              : "(%s %s %s)".formatted(column(kind), dice.pick("+", "-", "*"), operand(kind));
      case DECIMAL, FLOATING ->
          "(%s %s %s)".formatted(column(kind), dice.pick("+", "-"), operand(Kind.INTEGER));
      case TEXT -> dice.pick("upper(%s)", "substring(%s, 1, 1)").replace("%s", column(kind));
      case DATE -> "CAST(%s + INTERVAL '1' MONTH AS DATE)".formatted(column(kind));
      case BOOLEAN -> comparison();
      default -> column(kind);
    };
  }

  private String comparison() {
    Term column = column();
    Kind kind = column.kind();
    String not = dice.oneIn(3) ? "NOT " : "";
    String test =
        switch (dice.below(8)) {
          case 0 -> "IS " + not + "NULL";
          case 1 ->
              "%sIN (%s, %s, %s)"
                  .formatted(
                      not,
                      kind.value(dice),
                      kind.value(dice),
                      dice.oneIn(5) ? "NULL" : operand(kind));
          case 2 ->
              kind == Kind.TEXT
                  ? not + "LIKE " + dice.pick("'a%'", "'%b'", "'_'", "'%a%t%'")
                  : "%sBETWEEN %s AND %s".formatted(not, kind.value(dice), kind.value(dice));
          default -> operator() + " " + operand(kind.comparable(dice));
        };
    return "(" + column.sql() + " " + test + ")";
  }

  private String operand(Kind kind) {
    return dice.oneIn(3) ? column(kind) : kind.value(dice);
  }

  private String operator() {
    return dice.pick("=", "<>", "<", "<=", ">", ">=", "IS NOT DISTINCT FROM", "IS DISTINCT FROM");
  }

  private List<Term> columnsOf(Kind kind) {
    return columns.stream().filter(column -> column.kind() == kind).toList();
  }
}
