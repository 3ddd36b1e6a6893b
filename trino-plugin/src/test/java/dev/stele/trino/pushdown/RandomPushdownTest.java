package dev.stele.trino.pushdown;

import static dev.stele.trino.SharedTrino.STELE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.trino.SharedTrino;
import io.trino.Session;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Random queries give the same with pushdown as without, and most of them are pushed. */
class RandomPushdownTest {
  private static final long SEED = Long.getLong("pushdown.seed", 1);
  private static final int QUERIES = Integer.getInteger("pushdown.queries", 8);
  private static final Session ON = SharedTrino.schema("random_pushdown");
  private static final Session OFF = Outcome.withoutPushdown(ON);

  private final RandomSql sql = new RandomSql(SEED);

  @BeforeAll
  static void load() {
    STELE.execute("CREATE TABLE random_pushdown.t " + RandomSql.definition());
    STELE.execute("INSERT INTO random_pushdown.t VALUES " + new RandomSql(SEED).rows(150));
  }

  @Test
  void projections() {
    agree(
        () ->
            sql.fill(
                "SELECT id, <b>, <b>, <b>, <b>, <i>, <i>, <n>, <n>, <f>, <f>, <s>, <s>, <d>, <t> FROM t",
                2),
        Outcome::isAllPushed);
  }

  @Test
  void predicates() {
    agree(
        () ->
            sql.fill(
                "SELECT id FROM t WHERE "
                    + sql.pick("<b> OR <b> AND <b>", "<b> AND NOT (<b> AND <b>)"),
                2),
        Outcome::isAllPushed);
  }

  @Test
  void aggregates() {
    agree(
        () -> {
          String keys = sql.pick("<s>, <b>", "<i>, <d>", "<n>, large", "<t>, code", "1, 2");
          String calls =
              sql.pick(
                  "count(*), count(<f>), sum(<i>), sum(<n>), avg(<n>), avg(price), avg(<i>), sum(dbl), avg(single), sum(single)",
                  "min(<s>), max(<s>), min(<n>), max(<t>), max(wide), min(vast), bool_or(<b>), every(<b>), count_if(<b>), avg(large)",
                  "max(<f> + 0e0), min(<f> + 0e0), max(single + REAL '0')",
                  "count(DISTINCT <s>), count(DISTINCT <f>), sum(DISTINCT <n>), avg(DISTINCT <i>), count(*)");
          return sql.fill(
              "SELECT "
                  + keys
                  + ", "
                  + calls
                  + " FROM t WHERE <b>"
                  + (keys.equals("1, 2") ? "" : " GROUP BY 1, 2"),
              1);
        },
        Outcome::isAllPushed);
  }

  @Test
  void topN() {
    agree(
        () ->
            sql.fill(
                "SELECT id, %s a, %s b FROM t ORDER BY a %s, b %s, id LIMIT %s"
                    .formatted(
                        sql.pick("dbl", "<f>", "<s>", "<b>"),
                        sql.pick("single", "<n>", "<s>", "<t>"),
                        order(),
                        order(),
                        sql.pick("7", "90")),
                1),
        Outcome::isAllPushed);
  }

  @Test
  void joins() {
    agree(
        () -> {
          String key = sql.pick("<i>", "<n>", "<f>", "<s>", "<d>", "large");
          String side = "(SELECT id, " + key + " k, <f> v FROM t WHERE id % 3 = 0 OR <b>)";
          return sql.fill(
              "SELECT a.id, b.id, a.k, b.v FROM %s a %s JOIN %s b ON a.k %s b.k %s"
                  .formatted(
                      side,
                      sql.pick("INNER", "LEFT", "RIGHT", "FULL"),
                      side,
                      sql.pick("=", "=", "IS NOT DISTINCT FROM"),
                      sql.pick("", "AND a.v <o> b.v", "AND (a.id < 20 OR b.v > 0)")),
              1);
        },
        outcome -> outcome.scans().contains(" join "));
  }

  /** Trino's own error comes through, and no other. */
  @Test
  void arithmeticThatFails() {
    agree(
        () ->
            sql.fill(
                sql.pick(
                    "SELECT id FROM t WHERE <w> + <w> <o> <w>",
                    "SELECT id FROM t WHERE small * <w> > <w> AND wide BETWEEN -1 AND 3e9 AND abs(vast) < 9",
                    "SELECT id, CASE WHEN small > 0 AND price > 0 AND wide = -1 THEN <w> / <w> END FROM t WHERE id < 99 + small"),
                1),
        outcome -> outcome.failed() || outcome.scans().contains("checked_"));
  }

  private String order() {
    return sql.pick("ASC", "DESC") + sql.pick(" NULLS FIRST", " NULLS LAST");
  }

  private static void agree(Supplier<String> queries, Predicate<Outcome> wasPushed) {
    SoftAssertions softly = new SoftAssertions();
    int pushed = 0;
    for (int i = 0; i < QUERIES; i++) {
      String query = queries.get();
      Outcome off = Outcome.of(OFF, query);
      Outcome on = Outcome.of(ON, query);
      // Which of several errors comes first is a race, and pushdown may spare a row that fails.
      if (off.failed()) {
        softly
            .assertThat(off.rows().getFirst())
            .as("%s: %s", query, off.scans())
            .isIn("DIVISION_BY_ZERO", "NUMERIC_VALUE_OUT_OF_RANGE", "INVALID_CAST_ARGUMENT");
        softly.assertThat(on.failed() || query.contains(" AND ")).as("%s fails", query).isTrue();
      } else {
        softly.assertThat(on.rows()).as("%s%nas %s", query, on.scans()).isEqualTo(off.rows());
        softly.assertThat(off.scans()).as(query).doesNotContain("=", " join ");
      }
      pushed += wasPushed.test(on) ? 1 : 0;
    }
    softly.assertAll();
    assertThat(pushed)
        .as("queries pushed, of %d", QUERIES)
        .isGreaterThanOrEqualTo(QUERIES * 6 / 10);
  }
}
