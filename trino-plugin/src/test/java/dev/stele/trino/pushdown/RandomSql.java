package dev.stele.trino.pushdown;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws rows of awkward values, and typed expressions over them. */
final class RandomSql {
  private static final String NINES = "9".repeat(28);

  /** A column, and the values that it draws from. A wide one's can make arithmetic overflow. */
  private record Column(String name, String type, List<String> values) {
    Column(String name, String type, String... values) {
      this(name, type, List.of(values));
    }
  }

  private static final List<Column> COLUMNS =
      List.of(
          new Column("flag", "BOOLEAN", "true", "false"),
          new Column("tiny", "TINYINT", "-7", "-1", "0", "1", "5", "10"),
          new Column("small", "INT", "-15", "-2", "0", "1", "2", "3", "25"),
          new Column(
              "wide",
              "BIGINT",
              "-9223372036854775808",
              "-1",
              "0",
              "2147483648",
              "9223372036854775807"),
          new Column("large", "LARGEINT", "-18446744073709551616", "0", "1", "3"),
          new Column("price", "DECIMAL(9,2)", "-2.5", "-0.05", "0", "0.01", "0.45", "1.5", "99.99"),
          new Column(
              "fine",
              "DECIMAL(30,12)",
              "-0.0000005",
              "0",
              "0.499999999999",
              "1.5",
              "7.000000000001"),
          new Column(
              "vast",
              "DECIMAL(38,10)",
              "-" + NINES,
              "0",
              "0.0000000005",
              "3",
              NINES + ".9999999999"),
          new Column("single", "FLOAT", "NaN", "-Infinity", "-0.0", "0", "0.5", "-2.5", "Infinity"),
          new Column(
              "dbl", "DOUBLE", "NaN", "-Infinity", "-0.0", "0", "0.5", "1.5", "-2.5", "Infinity"),
          new Column(
              "day", "DATE", "1582-10-10", "1969-12-31", "2000-02-29", "2023-01-01", "2024-01-31"),
          new Column(
              "moment",
              "DATETIME(6)",
              "1969-12-31 23:59:59.999999",
              "1969-12-31 23:59:58.5",
              "1900-03-01 00:00:00.0005",
              "2024-03-31 02:30:00"),
          new Column("code", "CHAR(8)", "", "a", "a ", "A", "ß", "é😀", "%"),
          new Column(
              "words", "STRING", "", "a", "a_b", "a%b", "d\\\\e", "ΟΔΟΣ İ", "\uFFFD", "😀a",
              "a\\nb"));

  /** Each hole is the letter of a type, and the choices without holes end an expression. */
  private static final List<List<String>> GRAMMAR =
      List.of(
          List.of(
              "<b>",
              "flag",
              "small > 1",
              "price <= 0.45",
              "words LIKE 'a%'",
              "dbl <> 0.5e0",
              "dbl > single",
              "(<b> AND <b>)",
              "(<b> OR <b>)",
              "(NOT <b>)",
              "<i> <o> <i>",
              "<n> <o> <n>",
              "<f> <o> <f>",
              "<f> <o> <f>",
              "<s> <o> <s>",
              "<d> <o> <d>",
              "<t> <o> <t>",
              "<i> <o> <n>",
              "<d> <o> <t>",
              "<n> <o> <f>",
              "<i> IN (0, 3, NULL)",
              "<i> NOT IN (1, <i>)",
              "<f> IN (0e0, nan(), 1.5e0)",
              "<s> IN ('', 'a', 'ß')",
              "<i> BETWEEN <i> AND <i>",
              "<f> NOT BETWEEN -1e0 AND <f>",
              "<n> IS NULL",
              "<s> IS NOT NULL",
              "<s> LIKE '%_a%'",
              "<s> NOT LIKE '%\\%'",
              "<s> LIKE 'a#_%' ESCAPE '#'",
              "<s> LIKE '_%%' ESCAPE '%'",
              "<s> LIKE 'a_b'",
              "<s> LIKE code",
              "starts_with(<s>, <s>)",
              "CAST(<f> AS boolean)",
              "CAST(<n> AS boolean)"),
          List.of(
              "<i>",
              "tiny",
              "small",
              "small",
              "(<i> + 3)",
              "(<i> + <i>)",
              "(<i> - <i>)",
              "(<i> * small)",
              "(<i> / -2)",
              "(<i> / nullif(small, 0))",
              "(<i> % 4)",
              "(<i> % nullif(tiny, TINYINT '0'))",
              "(- <i>)",
              "abs(<i>)",
              "coalesce(<i>, <i>)",
              "nullif(small, id)",
              "CAST(price * <i> AS bigint)",
              "CAST(fine AS integer)",
              "CAST(<b> AS integer)",
              "length(<s>)",
              "strpos(<s>, <s>)",
              "year(<d>)",
              "quarter(<t>)",
              "month(<d>)",
              "day(<t>)",
              "dow(<d>)",
              "doy(<t>)",
              "hour(<t>)",
              "minute(<t>)",
              "second(<t>)",
              "date_diff('day', <d>, <d>)"),
          List.of(
              "<n>",
              "price",
              "price",
              "fine",
              "(<n> - 0.005)",
              "(<n> + <n>)",
              "(<n> - <i>)",
              "(<n> * <n>)",
              "(<n> / 7.0)",
              "(<n> / nullif(price, CAST(0 AS decimal(9, 2))))",
              "(<n> % 0.4)",
              "(- <n>)",
              "abs(<n>)",
              "CAST(<n> AS decimal(20, 1))",
              "CAST(<n> AS decimal(38, 6))",
              "CAST(<i> AS decimal(19, 3))",
              "coalesce(<n>, <n>)",
              "(large + 0.5)"),
          List.of(
              "<f>",
              "dbl",
              "dbl",
              "single",
              "(<f> * 0e0)",
              "coalesce(<f>, nan())",
              "(<f> + <f>)",
              "(<f> - <f>)",
              "(<f> * <f>)",
              "(<f> / <f>)",
              "(<f> % <f>)",
              "(single / REAL '3')",
              "(- <f>)",
              "abs(<f>)",
              "CAST(<n> AS double)",
              "CAST(wide AS double)",
              "CAST(vast AS double)",
              "CAST(small AS real)",
              "CAST(<f> * 1e300 AS real)",
              "nullif(dbl, <f> + 0e0)",
              "coalesce(<f>, <f>)"),
          List.of(
              "<s>",
              "code",
              "words",
              "words",
              "(<s> || 'a')",
              "substr(<s>, <i>)",
              "substr(<s>, <i>, <i>)",
              "lower(<s>)",
              "upper(<s>)",
              "(<s> || <s>)",
              "reverse(<s>)",
              "replace(<s>, 'a', 'éé')",
              "CAST(<s> AS varchar(1))",
              "CAST(<i> AS varchar)",
              "CAST(<d> AS varchar)",
              "coalesce(code, 'éééééé')",
              "nullif(words, <s> || '')"),
          List.of(
              "<d>",
              "day",
              "day",
              "coalesce(<d>, DATE '2023-01-01')",
              "(<d> + INTERVAL '1' MONTH)",
              "(<d> - INTERVAL '60' DAY)",
              "date_add('year', tiny, <d>)",
              "date_add('week', small, <d>)",
              "date_trunc('week', <d>)",
              "date_trunc('quarter', <d>)",
              "last_day_of_month(<t>)",
              "CAST(<t> AS date)"),
          List.of(
              "<t>",
              "moment",
              "(<t> - INTERVAL '1' MONTH)",
              "(<t> + INTERVAL '1.5' SECOND)",
              "date_add('hour', small, <t>)",
              "date_add('quarter', tiny, <t>)",
              "date_trunc('minute', <t>)",
              "date_trunc('month', <t>)",
              "CAST(<t> AS timestamp(0))",
              "CAST(<t> AS timestamp(3))",
              "CAST(<d> AS timestamp(2))"),
          List.of("<o>", "=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM"),
          List.of(
              "<w>",
              "wide",
              "vast",
              "small",
              "price",
              "tiny",
              "large",
              "(<w> + <w>)",
              "(<w> - <w>)",
              "(<w> * <w>)",
              "(<w> / <w>)",
              "(<w> % <w>)",
              "(- <w>)",
              "abs(<w>)",
              "CAST(<w> AS tinyint)",
              "CAST(<w> AS decimal(4, 3))",
              "CAST(dbl AS integer)"));

  private static final Pattern HOLE = Pattern.compile("<[a-z]>");

  private final Random random;

  RandomSql(long seed) {
    random = new Random(seed);
  }

  static String definition() {
    return COLUMNS.stream()
        .map(column -> "`" + column.name + "` " + column.type)
        .collect(
            Collectors.joining(
                ", ", "(id INT, ", ") DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 3"));
  }

  /** Rows for Stele's INSERT, in which about one value in seven is NULL. */
  String rows(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            id ->
                COLUMNS.stream()
                    .map(
                        column ->
                            random.nextInt(7) == 0
                                ? "NULL"
                                : "'" + pick(column.values.toArray(String[]::new)) + "'")
                    .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
        .collect(Collectors.joining(", "));
  }

  String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /**
   * Fills the holes: {@code <b>}oolean, {@code <i>}nteger, decimal {@code <n>}umber, {@code
   * <f>}loating point, {@code <s>}tring, {@code <d>}ate, {@code <t>}imestamp, comparison {@code
   * <o>}perator, and {@code <w>}ild arithmetic, which often fails.
   */
  String fill(String template, int depth) {
    return HOLE.matcher(template)
        .replaceAll(hole -> Matcher.quoteReplacement(draw(hole.group(), depth)));
  }

  private String draw(String hole, int depth) {
    List<String> rule =
        GRAMMAR.stream().filter(each -> each.getFirst().equals(hole)).findAny().orElseThrow();
    String[] choices =
        rule.stream()
            .skip(1)
            .filter(choice -> depth > 0 || !HOLE.matcher(choice).find())
            .toArray(String[]::new);
    String filled = fill(pick(choices), depth - 1);
    return hole.equals("<b>") ? "(" + filled + ")" : filled;
  }
}
