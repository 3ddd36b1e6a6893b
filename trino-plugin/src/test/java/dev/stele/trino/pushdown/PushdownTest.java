package dev.stele.trino.pushdown;

import static dev.stele.trino.SharedTrino.STELE;
import static dev.stele.trino.SharedTrino.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.trino.SharedTrino;
import dev.stele.trino.settings.PushdownSettings;
import io.trino.Session;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is pushed and what is not, with answers worked out from SQL's rules. */
class PushdownTest {
  private static final Session SESSION = SharedTrino.schema("pushdown");

  @BeforeAll
  static void load() {
    create(
        "sums (id INT, a BIGINT, b INT, p DECIMAL(9,2), d DOUBLE)",
        "(1,-7,2,0.01,'-0.0'),(2,9223372036854775807,0,0.02,'NaN'),(3,9,3,NULL,NULL)");
    create(
        "trees (id INT, c CHAR(8), v VARCHAR(8))",
        "(1,'oak','elm'),(2,'cloak','ELM'),(3,'oaks','elm ')");
    create("gaps (id INT, n INT)", "(1,40),(2,NULL),(3,60)");
    create("flags (id INT, a INT, b INT, c INT)", "(1,1,1,1),(2,1,1,0),(3,1,0,1),(9,0,0,0)");
    create(
        "patterns (id INT, s VARCHAR(20))",
        "(1,'5%off'),(2,'50off'),(3,'x_y'),(4,'xzy'),(5,'d\\\\e'),(6,'d%'),(7,'it''s')");
    create(
        "clock (id INT, at_time DATETIME(6))",
        "(1,'2025-03-09 02:30:00.000001'),(2,'1969-12-31 23:59:59.999999')");
    create(
        "many (id INT)",
        IntStream.range(0, 2_000).mapToObj(id -> "(" + id + ")").collect(Collectors.joining(",")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT at_time FROM clock ORDER BY id LIMIT 2; 2025-03-09T02:30:00.000001, 1969-12-31T23:59:59.999999
          SELECT id FROM clock WHERE at_time = TIMESTAMP '2025-03-09 02:30:00.000001'; 1
          SELECT id FROM trees WHERE c LIKE '%oak'; 1, 2
          SELECT id FROM trees WHERE c = 'oak' OR v <> 'elm' AND id > 2; 1, 3
          SELECT count(DISTINCT v) FROM trees; 3
          SELECT id FROM gaps WHERE n = 40 OR n IS NULL; 1, 2
          SELECT id FROM gaps WHERE n + 0 * id NOT IN (40, 50); 3
          SELECT count(*) FROM gaps WHERE n + id NOT IN (41, NULL) OR id = 2; 1
          SELECT id FROM gaps WHERE n IS DISTINCT FROM 40 * id; 2, 3
          SELECT count(*), sum(n) FROM gaps WHERE id > 9; 0|null
          SELECT id FROM flags WHERE id < 5 AND NOT (a = 1 AND b = 1 AND c = 1); 2, 3
          SELECT id FROM patterns WHERE starts_with(s, '5%') OR starts_with(s, 'x_') OR starts_with(s, 'd\\') OR starts_with(s, 'it'''); 1, 3, 5, 7
          SELECT id FROM patterns WHERE s LIKE 'd\\%'; 5
          SELECT a / b, a % b FROM sums WHERE b <> 0; -3|-1, 3|0
          SELECT avg(p), max(d), min(d), sum(p / 3) FROM sums; 0.02|-0.0|-0.0|0.0100000000000
          SELECT id FROM sums WHERE d / 0e0 <> d / 0e0; 1, 2
          SELECT count(*), max(n) FROM gaps JOIN flags USING (id) JOIN trees USING (id) WHERE flags.c = 1; 2|60
          """)
  void pushesAllOf(String sql, String rows) {
    Outcome on = Outcome.of(SESSION, sql);
    assertThat(String.join(", ", on.rows())).as(on.scans()).isEqualTo(rows);
    assertThat(on.leftToTrino()).isEmpty();
    assertThat(Outcome.of(Outcome.withoutPushdown(SESSION), sql).rows()).isEqualTo(on.rows());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT CASE WHEN b <> 0 THEN a / b END FROM sums; -3, 3, null
          SELECT sum(IF(id <> 2, a + 1)) FROM sums; 4
          SELECT try(a * 2) FROM sums; -14, 18, null
          SELECT id FROM sums WHERE CASE WHEN b = 0 THEN false ELSE id > 0 END AND a / b > 0 AND id + b > 0; 3
          SELECT s.id FROM sums s JOIN flags f ON s.id = f.id AND s.a / (s.b * f.c + 1 - f.c) > 0 AND s.b * f.c > 0; 3
          SELECT id FROM sums WHERE a / b > 0; DIVISION_BY_ZERO
          SELECT id FROM sums WHERE p % b > 5; DIVISION_BY_ZERO
          SELECT id FROM sums WHERE a + id < 0; NUMERIC_VALUE_OUT_OF_RANGE
          SELECT sum(a) FROM sums; NUMERIC_VALUE_OUT_OF_RANGE
          SELECT id FROM patterns WHERE s LIKE 'd#e' ESCAPE '#'; INVALID_FUNCTION_ARGUMENT
          SELECT id + 1, nullif(b + 1, p) FROM sums; 2|3, 3|1, 4|4
          SELECT d, count(*) FROM sums GROUP BY d; -0.0|1, NaN|1, null|1
          """)
  void failsOnlyWhereTrinoWould(String sql, String outcome) {
    assertThat(String.join(", ", Outcome.of(SESSION, sql).rows())).isEqualTo(outcome);
  }

  @Test
  void filtersEarlyByWhatMayFail() {
    Outcome outcome = Outcome.of(SESSION, "SELECT id FROM many WHERE 10 / (2 * id - 5) = 10");
    assertThat(outcome.rows()).containsExactly("3");
    assertThat(outcome.scans()).containsOnlyOnce("true_if_failing");
    assertThat(outcome.leftToTrino()).containsExactly("FilterNode");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          EXPRESSIONS; FilterNode; SELECT id FROM gaps WHERE n > id
          PROJECTIONS; ProjectNode; SELECT n + id FROM gaps
          LIMITS; LimitNode; SELECT id FROM gaps LIMIT 5
          TOP_N; TopNNode; SELECT id FROM gaps ORDER BY n LIMIT 2
          AGGREGATIONS; AggregationNode; SELECT max(n) FROM gaps
          JOINS; JoinNode; SELECT n, c FROM gaps LEFT JOIN trees USING (id)
          """)
  void hasASwitchForEachKind(PushdownSettings kind, String node, String sql) {
    Outcome on = Outcome.of(SESSION, sql);
    Outcome off = Outcome.of(with(SESSION, kind.property(), false), sql);
    assertThat(on.leftToTrino()).isEmpty();
    assertThat(off.leftToTrino()).contains(node);
    assertThat(on.rows()).isNotEmpty().isEqualTo(off.rows());
  }

  @Test
  void leavesAJoinThatMultipliesRowsToTrino() {
    String sql =
        "SELECT count(*) FROM (SELECT id % 10 k FROM many) JOIN (SELECT id % 5 k FROM many) USING (k)";
    Outcome byCost = Outcome.of(SESSION, sql);
    Outcome forced = Outcome.of(with(SESSION, PushdownSettings.BY_COST.property(), false), sql);
    assertThat(byCost.leftToTrino()).contains("JoinNode");
    assertThat(forced.leftToTrino()).isEmpty();
    assertThat(byCost.rows()).containsExactly("400000").isEqualTo(forced.rows());
  }

  @Test
  void givesPushedPlansStatistics() {
    assertThat(
            SharedTrino.rows(
                    SESSION, "SHOW STATS FOR (SELECT id % 10, count(*) FROM many GROUP BY 1)")
                .getLast())
        .startsWith("null|null|null|null|10.0|");
  }

  private static void create(String table, String rows) {
    STELE.execute(
        "CREATE TABLE pushdown." + table + " DUPLICATE KEY(id) DISTRIBUTED BY HASH(id) BUCKETS 2");
    STELE.execute("INSERT INTO pushdown." + table.split(" ", 2)[0] + " VALUES " + rows);
  }
}
