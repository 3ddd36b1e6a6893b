package dev.stele.cases;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CaseTest {
  private static final SqlClient.Outcome TWO_ROWS =
      new SqlClient.Rows(List.of("a"), List.of(List.of("2"), List.of("1")));
  private static final SqlClient.Outcome FAILURE = new SqlClient.Failure("SYNTAX_ERROR", "at x");

  @Test
  void orderCountsOnlyUnderAnOuterOrderBy() {
    assertThat(differences("SELECT a FROM (SELECT a ORDER BY a) t", TWO_ROWS, "> 1", "> 2"))
        .isEmpty();
    assertThat(differences("SELECT a FROM t ORDER BY a", TWO_ROWS, "> 1", "> 2")).hasSize(1);
  }

  @Test
  void everyKindOfWrongAnswerIsReported() {
    assertThat(differences("SELECT a", TWO_ROWS)).hasSize(1);
    assertThat(differences("SELECT a", TWO_ROWS, "> (no rows)")).hasSize(1);
    assertThat(differences("SELECT a", TWO_ROWS, "= b", "> 1", "> 2")).hasSize(1);
    assertThat(differences("EXPLAIN SELECT a", TWO_ROWS, "~ 3")).hasSize(1);
    assertThat(differences("DROP TABLE t", TWO_ROWS, "! TABLE_NOT_FOUND")).hasSize(1);
    assertThat(differences("DROP TABLE t", FAILURE)).hasSize(1);
    assertThat(differences("DROP TABLE t", FAILURE, "! SYNTAX_ERROR at y")).hasSize(1);
    assertThat(differences("DROP TABLE t", FAILURE, "! SYNTAX_ERROR at x")).isEmpty();
  }

  private static List<String> differences(String sql, SqlClient.Outcome outcome, String... lines) {
    return new Case(1, sql, List.of(lines)).differences(outcome);
  }
}
