package dev.stele.jdbc.corpus;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** The rules of the dialect by which Stele departs from the corpus. The docs list each title. */
enum Rule {
  UNGROUPED_COLUMN(
      "A column outside an aggregate must be grouped",
      ".* GROUP BY .*",
      "INVALID_STATEMENT Column '\\w+' must be in GROUP BY .*"),
  QUOTIENT(
      "`/` gives a DOUBLE, which is not cut to four digits",
      ".* / [-+ ]*(col\\d) \\* [-+ ]*\\1 .*",
      "\\[.*]"),
  TWO_ALIASES(
      "`HAVING` cannot use an alias that two columns have",
      ".* AS (\\w+),.* AS \\1 .* HAVING .*",
      "INVALID_STATEMENT Column '\\w+' is ambiguous .*"),
  TEXT_AS_NUMBER(
      "Text that is compared with a number must be one",
      "SELECT 'hello' .*",
      "\\w+ Cannot convert 'hello' to .*"),
  BINARY_STRING("There are no binary strings", ".* x'.*", "NOT_SUPPORTED A binary string .*"),
  UPDATE_WITHOUT_KEY(
      "Only a table with a unique key takes `UPDATE`",
      "UPDATE .*",
      "\\w+ UPDATE needs a UNIQUE KEY table.*"),
  REPLACE("There is no `REPLACE INTO`", "REPLACE INTO .*", "SYNTAX_ERROR .*"),
  TRIGGER("There are no triggers", "CREATE TRIGGER .*", "SYNTAX_ERROR .*");

  final String title;
  private final Pattern sql;
  private final Pattern found;

  Rule(String title, String sql, String found) {
    this.title = title;
    this.sql = Pattern.compile(sql, Pattern.DOTALL);
    this.found = Pattern.compile(found, Pattern.DOTALL);
  }

  static Optional<Rule> explaining(Difference difference) {
    return Arrays.stream(values())
        .filter(rule -> rule.sql.matcher(difference.sql()).matches())
        .filter(rule -> rule.found.matcher(difference.found()).matches())
        .findFirst();
  }
}
