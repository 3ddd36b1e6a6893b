package dev.stele.cases;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A statement, and the lines that say what it must give. */
record Case(int line, String sql, List<String> expectations) {
  private static final String NO_ROWS = "(no rows)";

  boolean isQuery() {
    return sql.toUpperCase(Locale.ROOT).matches("(?s)(SELECT|WITH|\\().*");
  }

  /** How the outcome differs from what is expected; empty if it does not. */
  List<String> differences(SqlClient.Outcome outcome) {
    List<String> errors = expected('!');
    if (outcome instanceof SqlClient.Failure failure) {
      String[] error = errors.isEmpty() ? new String[] {""} : errors.get(0).split(" ", 2);
      boolean same =
          error[0].equals(failure.code())
              && (error.length == 1 || failure.message().contains(error[1]));
      return same
          ? List.of()
          : List.of(
              "expected " + expectations + ", but got " + failure.code() + " " + failure.message());
    }
    SqlClient.Rows result = (SqlClient.Rows) outcome;
    List<String> rows = result.rows().stream().map(Case::render).toList();
    List<String> differences = new ArrayList<>();
    if (!errors.isEmpty()) {
      differences.add("expected " + errors.get(0) + ", but got " + rows);
    } else if (isQuery() || !expected('>').isEmpty()) {
      List<String> actual = comparable(rows.isEmpty() ? List.of(NO_ROWS) : rows);
      if (!actual.equals(comparable(expected('>')))) {
        differences.add("expected the rows " + expected('>') + ", but got " + actual);
      }
    }
    for (String names : expected('=')) {
      if (!names.equals(render(result.columns()))) {
        differences.add("expected the columns " + names + ", but got " + render(result.columns()));
      }
    }
    for (String text : expected('~')) {
      if (rows.stream().noneMatch(row -> row.contains(text))) {
        differences.add("expected a row with '" + text + "', but got " + rows);
      }
    }
    return differences;
  }

  private List<String> expected(char sign) {
    return expectations.stream()
        .filter(expectation -> expectation.charAt(0) == sign)
        .map(expectation -> expectation.substring(2))
        .toList();
  }

  private List<String> comparable(List<String> rows) {
    String outer = sql.toUpperCase(Locale.ROOT);
    for (String previous = ""; !outer.equals(previous); ) {
      previous = outer;
      outer = outer.replaceAll("\\([^()]*\\)", "");
    }
    return outer.contains("ORDER BY") ? rows : rows.stream().sorted().toList();
  }

  private static String render(List<String> values) {
    return values.stream()
        .map(value -> value.isEmpty() || !value.equals(value.strip()) ? '"' + value + '"' : value)
        .collect(Collectors.joining(" | "));
  }
}
