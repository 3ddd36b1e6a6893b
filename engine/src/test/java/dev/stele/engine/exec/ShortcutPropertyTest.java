package dev.stele.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.engine.TestEngine;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shortcuts that only larger tables take, each against a query that cannot take it. */
class ShortcutPropertyTest {
  private static final List<String> COLUMNS =
      List.of("k", "few", "many", "x", "price", "day", "word");
  private static final List<String> ORDERS =
      List.of("", " DESC", " NULLS LAST", " DESC NULLS FIRST");
  private static final List<String> OPERATORS = List.of("<", "<=", ">", ">=");

  private static TestEngine db;
  private final Random random = new Random(7);

  @BeforeAll
  static void start() {
    db = new TestEngine();
    db.execute(
        "CREATE DATABASE d",
        "USE d",
        """
        CREATE TABLE t (k BIGINT, few INT, many INT, x DOUBLE, price DECIMAL(30,2), day DATE, word STRING)
        UNIQUE KEY (k) DISTRIBUTED BY HASH (k) BUCKETS 2""",
        """
        INSERT INTO t SELECT n, nullif(h % 7, 0), IF(n < 9000, NULL, h % 5000 - 2500),
          IF(h % 4001 = 0, CAST('NaN' AS DOUBLE), nullif(h % 9973, 5) / 8 - 600), h % 100003 / 100,
          days_add(DATE '2020-01-01', n DIV 500), IF(h % 11 = 0, NULL, concat('w', h % 9001))
        FROM (SELECT n, crc32(CAST(n AS STRING)) AS h FROM unnest(sequence(1, 60000)) AS s(n)) h""",
        "DELETE FROM t WHERE many > 2490 OR k > 59990",
        "CREATE TABLE a AS SELECT * FROM t WHERE k % 199 = 0",
        "CREATE TABLE b AS SELECT * FROM t WHERE k % 251 = 1");
  }

  @AfterAll
  static void stop() {
    db.close();
  }

  @Test
  void aTopNSkipsOnlyBlocksThatCannotMatter() {
    for (String column : COLUMNS) {
      for (String order : ORDERS) {
        String sql =
            "k FROM t WHERE few <> %d ORDER BY %s%s, k LIMIT %d"
                .formatted(random.nextInt(7), column, order, 1 + random.nextInt(400));
        assertThat(db.rows("SELECT " + sql))
            .as(sql)
            .isEqualTo(db.rows("SELECT " + without("enable_pruning") + sql));
      }
    }
    assertThat(db.rows("EXPLAIN ANALYZE SELECT * FROM t ORDER BY day DESC LIMIT 5"))
        .anyMatch(line -> line.contains("top-N: removed blocks="));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*), sum(a.k * b.k) FROM a JOIN b ON %s",
        "SELECT count(*), sum(a.k), sum(b.k) FROM a FULL JOIN b ON %s",
        "SELECT count(*), sum(b.k) FROM a LEFT JOIN b ON a.few = b.few AND %s",
        "SELECT sum(k) FROM a WHERE EXISTS (SELECT * FROM b WHERE %s)",
        "SELECT sum(k) FROM a WHERE NOT EXISTS (SELECT * FROM b WHERE a.few = b.few AND %s)"
      })
  void aJoinOnRangesFindsEveryPair(String query) {
    for (int round = 0; round < 30; round++) {
      String condition = inequality() + (random.nextBoolean() ? " AND " + inequality() : "");
      assertThat(db.rows(query.formatted(condition)))
          .as(condition)
          .isEqualTo(db.rows(query.formatted("IF(" + condition + ", 1, 0) = 1")));
    }
  }

  @Test
  void distinctValuesAreCountedByBucket() {
    for (String rest :
        List.of(
            "FROM t",
            "FROM t WHERE k < 0",
            "FROM t GROUP BY few ORDER BY few",
            "FROM t GROUP BY word ORDER BY word")) {
      String sql =
          "count(DISTINCT k), sum(DISTINCT k), count(many), avg(price), min(word), count(*) "
              + rest;
      assertThat(db.rows("SELECT " + sql))
          .as(sql)
          .isEqualTo(db.rows("SELECT " + without("enable_rewrites") + sql));
    }
  }

  @Test
  void aLargeDictionaryGivesTheSameAsPlainText() {
    String sql = "SELECT %s AS w, count(*), sum(k) FROM t WHERE %1$s > 'w5' GROUP BY w ORDER BY w";
    assertThat(db.rows(sql.formatted("word")))
        .hasSizeGreaterThan(4096)
        .isEqualTo(db.rows(sql.formatted("concat(word, left(k, 0))")));
  }

  @Test
  void aPercentileIsTheValueAtItsRank() {
    for (String column : List.of("few", "many", "x")) {
      List<String> sorted =
          db.rows(
              "SELECT CAST(%s AS DOUBLE) v FROM t WHERE %1$s IS NOT NULL AND k < 9999 ORDER BY v LIMIT 513"
                  .formatted(column));
      for (int rank : List.of(0, 1, 100, 256, 511, 512)) {
        assertThat(
                db.rows(
                    "SELECT percentile(v, %d / 512e0) FROM (SELECT * FROM (SELECT %s v, k FROM t WHERE %2$s IS NOT NULL AND k < 9999 ORDER BY v LIMIT 513) s ORDER BY crc32(k) LIMIT 513) s"
                        .formatted(rank, column)))
            .containsExactly(sorted.get(rank));
      }
    }
  }

  private String inequality() {
    String column = COLUMNS.get(random.nextInt(COLUMNS.size()));
    String shift = column.equals("day") || column.equals("word") ? "" : " + " + random.nextInt(40);
    return (random.nextBoolean() ? "a.%1$s %2$s b.%1$s%3$s" : "b.%1$s %2$s a.%1$s%3$s")
        .formatted(column, OPERATORS.get(random.nextInt(OPERATORS.size())), shift);
  }

  private static String without(String setting) {
    return "/*+ SET_VAR(" + setting + " = false) */ ";
  }
}
