package dev.stele.engine.sql.differential;

import static dev.stele.engine.sql.differential.Dialect.either;

import java.util.List;
import java.util.function.Predicate;

/** Values and conditions over some columns, which mean the same in Stele and DuckDB. */
final class RandomExpressions {
  private static final int DEEPEST = 3;

  private final Dice dice;
  private final List<Term> columns;
  private int depth;

  RandomExpressions(Dice dice, List<Term> columns) {
    this.dice = dice;
    this.columns = columns;
  }

  Term column() {
    List<Term> integers = columnsOf(Kind.INTEGER);
    return dice.pick(integers.isEmpty() || dice.oneIn(2) ? Term.comparing(columns) : integers);
  }

  /** A column of the kind, or a constant if there is none. */
  String column(Kind kind) {
    List<Term> candidates = columnsOf(kind);
    return candidates.isEmpty() ? kind.literal(dice) : dice.pick(candidates).sql();
  }

  String value(Kind kind) {
    return dice.part(
        () ->
            depth < DEEPEST && dice.oneIn(5 + 3 * depth)
                ? formula(kind, Formula.SCALARS)
                : column(kind));
  }

  /** A column, or sometimes an expression of its kind that reads a column. */
  Term term() {
    Term column = column();
    String value = dice.oneIn(2) ? value(column.kind()) : column.sql();
    return columns.stream().anyMatch(each -> each.isIn(value))
        ? new Term(value, column.kind())
        : column;
  }

  String formula(Kind kind, List<Formula> formulas) {
    return fill(dice.pick(Formula.giving(kind, formulas)), kind, "");
  }

  String condition() {
    return dice.part(
        () ->
            switch (dice.below(20)) {
              case 8, 9 -> "(%s OR %s)".formatted(condition(), condition());
              case 10 -> "(%s AND %s)".formatted(condition(), comparison());
              case 11 -> "(NOT %s)".formatted(condition());
              case 7 ->
                  "((%1$s AND %2$s) OR (%3$s AND %1$s))"
                      .formatted(comparison(), comparison(), comparison());
              default -> comparison();
            });
  }

  /** Compares one of these columns with one of the others; mostly for equality. */
  String link(RandomExpressions others) {
    return dice.part(
        () -> {
          Term left = dice.oneIn(4) ? term() : column();
          List<Term> namesakes =
              others.columnsOf(left.kind()).stream()
                  .filter(other -> other.name().equals(left.name()))
                  .toList();
          String right =
              namesakes.isEmpty() || dice.oneIn(2)
                  ? others.value(left.kind().comparable(dice))
                  : dice.pick(namesakes).sql();
          return "(%s %s %s)".formatted(left.sql(), dice.oneIn(3) ? operator() : "=", right);
        });
  }

  String aggregate(Kind kind) {
    return aggregate(kind, _ -> true, "");
  }

  /** An aggregate over a window. Only one without a frame may be of distinct values. */
  String aggregate(Kind kind, String over, boolean framed) {
    return aggregate(
        kind, call -> call.contains("@") && !(framed && call.contains("DISTINCT")), over);
  }

  private String aggregate(Kind kind, Predicate<String> allowed, String over) {
    List<Formula> formulas =
        Formula.giving(kind, Formula.AGGREGATES).stream()
            .filter(formula -> allowed.test(formula.stele()))
            .toList();
    return dice.part(
        () ->
            fill(
                dice.pick(formulas),
                kind,
                (dice.oneIn(8) ? " FILTER (WHERE " + comparison() + ")" : "") + over));
  }

  private String fill(Formula formula, Kind result, String suffix) {
    depth++;
    String sql =
        formula.fill(
            hole ->
                switch (hole.charAt(0)) {
                  case '@' -> suffix;
                  case '{' -> dice.pick(hole.substring(1, hole.length() - 1).split("\\|", -1));
                  case '#' -> kindOf(hole, result).literal(dice);
                  default -> hole.equals("$TEST") ? comparison() : value(kindOf(hole, result));
                });
    depth--;
    // DuckDB rounds where decimals of 38 digits and different scales meet.
    return result == Kind.DECIMAL || result == Kind.WIDE_DECIMAL
        ? either(sql, "CAST(" + sql + " AS " + result.inDuckDb + ")")
        : sql;
  }

  private Kind kindOf(String hole, Kind result) {
    String name = hole.replaceAll("[^A-Z_]", "");
    return switch (name) {
      case "SAME" -> result;
      case "NARROW" -> result.orNarrower(dice);
      case "ANY" -> column().kind();
      default -> Kind.valueOf(name);
    };
  }

  private String comparison() {
    return dice.part(() -> "(" + test(term()) + ")");
  }

  private String test(Term tested) {
    Kind kind = tested.kind();
    String not = dice.oneIn(3) ? " NOT" : "";
    String value = tested.sql();
    return switch (dice.below(10)) {
      case 0 -> value + dice.pick(" IS NOT NULL", " IS NULL");
      case 1, 2 ->
          "%s%s IN (%s, %s, %s)"
              .formatted(
                  value,
                  not,
                  kind.literal(dice),
                  kind.literal(dice),
                  dice.oneIn(6) ? "NULL" : operand(kind));
      case 3, 4 ->
          kind == Kind.TEXT
              ? value
                  + not
                  + " LIKE "
                  + dice.pick("'a%'", "'%b'", "'_'", "'%a%t%'", "'a_%'", "'%1%'")
              : between(tested, not, operand(kind), operand(kind));
      default -> value + " " + operator() + " " + operand(kind.comparable(dice));
    };
  }

  /** In a DELETE, DuckDB has no BETWEEN for nested values. */
  private static String between(Term tested, String not, String low, String high) {
    String plain = "%s%s BETWEEN %s AND %s".formatted(tested.sql(), not, low, high);
    String spelt =
        "%2$s ((%1$s > %3$s OR %1$s = %3$s) AND %1$s <= %4$s)"
            .formatted(tested.sql(), not, low, high);
    return tested.kind() == Kind.ARRAY || tested.kind() == Kind.STRUCT
        ? Dialect.either(plain, spelt)
        : plain;
  }

  private String operand(Kind kind) {
    return dice.oneIn(4) ? column(kind) : kind.literal(dice);
  }

  private String operator() {
    return dice.pick(
        "=", "<>", "<", "<=", ">", ">=", either("<=>", "IS NOT DISTINCT FROM"), "IS DISTINCT FROM");
  }

  private List<Term> columnsOf(Kind kind) {
    return columns.stream().filter(column -> column.kind() == kind).toList();
  }
}
