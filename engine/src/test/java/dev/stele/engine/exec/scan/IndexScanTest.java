package dev.stele.engine.exec.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.engine.TestEngine;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What indexes save in a table of four full blocks, as EXPLAIN ANALYZE tells it. */
class IndexScanTest {
  private static final TestEngine DB = new TestEngine();

  @BeforeAll
  static void load() {
    DB.execute(
        "CREATE TABLE n (i INT) DISTRIBUTED BY RANDOM BUCKETS 1",
        IntStream.range(0, 128)
            .mapToObj(i -> "(" + i + ")")
            .collect(Collectors.joining(", ", "INSERT INTO n VALUES ", "")),
        """
        CREATE TABLE t (id INT, v INT, b INT, tag VARCHAR(20), body STRING,
          INDEX iv (v) USING INVERTED,
          INDEX it (tag) USING INVERTED PROPERTIES ('ignore_above' = '8'),
          INDEX ib (body) USING INVERTED PROPERTIES ('parser' = 'english'))
        DUPLICATE KEY (id) DISTRIBUTED BY RANDOM BUCKETS 1
        PROPERTIES ('bloom_filter_columns' = 'b')""",
        """
        INSERT INTO t
        SELECT id, v, v, concat(if(v % 2 = 0, 'a-', 'a-long-one-'), v), concat('Job w', v, ' not.done')
        FROM (SELECT id, id * 4099 % 16384 AS v FROM (SELECT l.i * 128 + r.i AS id FROM n l, n r) x) y""");
  }

  @AfterAll
  static void close() {
    DB.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          v = 5000                       | 1     | index iv: segments=1/1 removed blocks=3 rows=16383
          v >= 5000 AND v < 5010         | 10    | index iv: segments=1/1 removed blocks=0 rows=16374
          v > 5000                       | 11383 | index iv: segments=0/1 removed blocks=0 rows=0
          b = 5000                       | 1     | Bloom filter on b: segments=1/1 removed blocks=3 rows=12288
          tag = 'a-5000'                 | 1     | index it: segments=1/1 removed blocks=3 rows=16383
          tag MATCH_ANY 'a-5000'         | 1     | index it: segments=1/1 removed blocks=3 rows=16383
          tag = 'a-long-one-5001'        | 1     | index it: segments=0/1 removed blocks=0 rows=0
          body MATCH_ALL 'W5000 done'    | 1     | index ib: segments=1/1 removed blocks=3 rows=16383
          body MATCH_PHRASE 'done w5000' | 0     | index ib: segments=1/1 removed blocks=3 rows=16383
          NOT (body MATCH_ANY 'job')     | 0     | index ib: segments=1/1 removed blocks=4 rows=16384
          v = 5000 OR body MATCH_ANY 'x' | 1     | index iv, index ib: segments=1/1 removed blocks=3 rows=16383
          b IN (SELECT i + 5000 FROM n WHERE i = 0) | 1 | Bloom filter on b: segments=1/1 removed blocks=3
          """)
  void anIndexRemovesRowsUnread(String predicate, String count, String removed) {
    String query = "SELECT count(*) FROM t WHERE " + predicate;
    assertThat(DB.rows(query)).containsExactly(count);
    assertThat(plan(query)).contains(removed);
  }

  @Test
  void indexesCanBeSwitchedOff() {
    String query = "SELECT id FROM t WHERE v = 5000";
    assertThat(plan(query)).contains("blocks=1 rows=4096");
    DB.execute("SET enable_indexes = false");
    String plan = plan(query);
    DB.execute("SET enable_indexes = true");
    assertThat(plan).contains("blocks=4 rows=16384").doesNotContain("index iv");
  }

  @Test
  void buildIndexCoversOldRowsAndUpsertsAreSeen() {
    DB.execute(
        "CREATE TABLE u (id INT, body STRING) UNIQUE KEY (id) DISTRIBUTED BY HASH (id) BUCKETS 1",
        "INSERT INTO u SELECT v, body FROM t",
        "CREATE INDEX i ON u (body) USING INVERTED PROPERTIES ('parser' = 'english')");
    String query = "SELECT id FROM u WHERE body MATCH_ANY 'w7 w8' ORDER BY id";
    assertThat(plan(query)).contains("index i: segments=0/1");
    DB.execute("BUILD INDEX i ON u");
    assertThat(plan(query)).contains("index i: segments=1/1 removed blocks=3 rows=16382");
    DB.execute("INSERT INTO u VALUES (7, 'other'), (9, 'w8')");
    assertThat(DB.rows(query)).containsExactly("8", "9");
  }

  @Test
  void matchIsAnOrdinaryFunction() {
    assertThat(
            DB.rows(
                """
                SELECT body MATCH_ANY 'done', concat(body, '') MATCH_ANY 'done',
                  body MATCH_ANY concat('w', v), body MATCH_ANY NULL
                FROM t WHERE id = 1"""))
        .containsExactly("true|false|true|NULL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          STRING | 'parser' = 'klingon'         | 'parser' must be one of none, english, unicode, chinese
          STRING | 'parser_mode' = 'x'          | the property 'parser_mode' is not supported
          STRING | 'lower_case' = 'yes'         | 'lower_case' must be one of true, false
          STRING | 'ignore_above' = '0'         | ignore_above must be from 1 to 65535 bytes
          INT    | 'parser' = 'english'         | a parser needs text, but column 'c' is INT
          DOUBLE | 'support_phrase' = 'true'    | DOUBLE
          """)
  void anIndexThatCannotBeBuiltIsRefused(String type, String properties, String message) {
    assertThat(
            DB.failure(
                "CREATE TABLE bad (k INT, c %s, INDEX i (c) USING INVERTED PROPERTIES (%s))"
                    .formatted(type, properties)))
        .hasMessageContaining(message);
  }

  private static String plan(String query) {
    return String.join("\n", DB.rows("EXPLAIN ANALYZE " + query));
  }
}
