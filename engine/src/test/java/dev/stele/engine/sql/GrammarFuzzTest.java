package dev.stele.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.TestEngine;
import dev.stele.engine.session.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Damages statements at random. Each must then be read, or be refused for a stated reason. */
class GrammarFuzzTest {
  private static final int TRIES = Integer.getInteger("stele.statements", 5000);
  private static final Pattern TOKEN = Pattern.compile("'[^']*'|->|<=>|@*\\w+|\\S");
  private static final List<List<String>> STATEMENTS =
      """
      SELECT DISTINCT a.k, -v * 2 AS w, CASE WHEN s LIKE 'a%' THEN 1 ELSE NULL END FROM t a WHERE k IN (1, 2) ORDER BY 1 DESC LIMIT 3
      WITH c AS (SELECT k, sum(v) s FROM t GROUP BY ROLLUP (k) HAVING count(*) > 0) SELECT * FROM c UNION ALL SELECT 1, 2
      SELECT rank() OVER (PARTITION BY s ORDER BY k ROWS BETWEEN 1 PRECEDING AND CURRENT ROW), CAST(v AS DECIMAL(9, 2)) FROM t
      SELECT d + INTERVAL 1 DAY, [1, 2][1], (SELECT max(v) FROM t) FROM t LEFT JOIN t b USING (k, d) WHERE NOT EXISTS (SELECT 1)
      SELECT array_map(x -> x + 1, [k]), s COLLATE utf8mb4_bin, @@autocommit, extract(YEAR FROM d), k <=> ? FROM t
      INSERT INTO t WITH LABEL once (k, v) VALUES (1, DEFAULT), (?, 2)
      UPDATE t SET v = v + 1, s = 'x' WHERE k BETWEEN 1 AND 2
      DELETE FROM t USING t b WHERE t.k = b.v
      EXPLAIN SELECT group_concat(DISTINCT s ORDER BY s SEPARATOR ',') FROM t
      CREATE TABLE u (k INT NOT NULL DEFAULT '1', a ARRAY<INT>) DUPLICATE KEY(k) PARTITION BY RANGE(k) (PARTITION p VALUES LESS THAN (5)) DISTRIBUTED BY HASH(k) BUCKETS 2 PROPERTIES ('a' = 'b')
      ALTER TABLE t ADD COLUMN n VARCHAR(9) COMMENT 'new' AFTER v
      CREATE USER IF NOT EXISTS 'ann'@'%' IDENTIFIED BY 'pw' DEFAULT ROLE r
      GRANT SELECT_PRIV, LOAD ON d.* TO ROLE r
      SET SESSION query_timeout = 5, NAMES utf8mb4
      SHOW FULL COLUMNS FROM t LIKE 'k%'
      SHOW TABLES WHERE 1 = 1
      """
          .lines()
          .map(line -> TOKEN.matcher(line).results().map(MatchResult::group).toList())
          .toList();
  private static final List<String> ODD =
      List.of(
          "'", "`", "\"", "/*", "--", "\\", "\0", "😀", "1e999", "9".repeat(40), "''", ";", "{");

  @Test
  void damagedStatementsFailCleanly() {
    Map<String, String> faults = new TreeMap<>();
    int accepted = 0;
    try (TestEngine db = new TestEngine()) {
      db.execute(
          "CREATE DATABASE d", "CREATE TABLE d.t (k INT, v INT, s STRING, d DATE) UNIQUE KEY(k)");
      Session session = db.engine().login("root", "");
      session.use("d");
      Random random = new Random(11);
      for (int i = 0; i < TRIES; i++) {
        String sql = i == 0 ? "SELECT CAST(SELECT v AS INT) FROM t" : damaged(random);
        try {
          var _ = session.describe(sql);
          accepted++;
        } catch (RuntimeException | AssertionError e) {
          if (SteleException.from(e).code() == ErrorCode.INTERNAL_ERROR) {
            faults.putIfAbsent(e.getClass() + " at " + ownFrame(e), sql);
          }
        }
      }
    }
    assertThat(faults).isEmpty();
    assertThat(accepted).isBetween(TRIES / 100, TRIES / 2);
  }

  private static String damaged(Random random) {
    List<String> tokens = new ArrayList<>(pick(STATEMENTS, random));
    for (int edits = 1 + random.nextInt(3); edits > 0 && !tokens.isEmpty(); edits--) {
      int at = random.nextInt(tokens.size());
      String other = pick(random.nextInt(8) == 0 ? ODD : pick(STATEMENTS, random), random);
      switch (random.nextInt(5)) {
        case 0 -> tokens.remove(at);
        case 1 -> tokens.add(at, other);
        case 2 -> tokens.set(at, other);
        case 3 -> Collections.swap(tokens, at, random.nextInt(tokens.size()));
        default -> tokens.subList(at, tokens.size()).clear();
      }
    }
    return String.join(" ", tokens);
  }

  private static String ownFrame(Throwable failure) {
    return Arrays.stream(failure.getStackTrace())
        .map(String::valueOf)
        .filter(frame -> frame.contains("dev.stele"))
        .findFirst()
        .orElse("");
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
