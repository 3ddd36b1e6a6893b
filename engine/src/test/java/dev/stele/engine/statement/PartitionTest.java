package dev.stele.engine.statement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.engine.TestEngine;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionTest {
  private static final String SHOW = "SHOW PARTITIONS FROM t";

  private final TestEngine db = new TestEngine();

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void lessThanStartsAtThePreviousEndAndADropLeavesAHole() {
    db.execute(
        """
        CREATE TABLE t (`date` DATE NOT NULL) PARTITION BY RANGE(`date`) (
          PARTITION `p201701` VALUES LESS THAN ("2017-02-01"),
          PARTITION `p201702` VALUES LESS THAN ("2017-03-01"),
          PARTITION `p201703` VALUES LESS THAN ("2017-04-01"))\
        """,
        "ALTER TABLE t ADD PARTITION p201705 VALUES LESS THAN ('2017-06-01')");
    assertThat(partitions())
        .containsExactly(
            "p201701 [(MIN_VALUE), ('2017-02-01'))",
            "p201702 [('2017-02-01'), ('2017-03-01'))",
            "p201703 [('2017-03-01'), ('2017-04-01'))",
            "p201705 [('2017-04-01'), ('2017-06-01'))");

    db.execute("ALTER TABLE t DROP PARTITION p201703");
    assertNoPartition("'2017-03-15'");
    db.execute(
        "ALTER TABLE t DROP PARTITION p201702",
        "ALTER TABLE t ADD PARTITION p201702new VALUES LESS THAN ('2017-03-01')");
    assertThat(partitions())
        .containsExactly(
            "p201701 [(MIN_VALUE), ('2017-02-01'))",
            "p201702new [('2017-02-01'), ('2017-03-01'))",
            "p201705 [('2017-04-01'), ('2017-06-01'))");

    db.execute(
        "ALTER TABLE t DROP PARTITION p201701",
        "ALTER TABLE t ADD PARTITION p201612 VALUES LESS THAN ('2017-01-01')");
    assertThat(partitions())
        .containsExactly(
            "p201612 [(MIN_VALUE), ('2017-01-01'))",
            "p201702new [('2017-02-01'), ('2017-03-01'))",
            "p201705 [('2017-04-01'), ('2017-06-01'))");
    assertNoPartition("'2017-01-01'");
    assertThat(partitionOf("'2016-12-31'")).isEqualTo("p201612");
  }

  @Test
  void rangesOfTwoColumnsCompareInOrder() {
    db.execute(
        """
        CREATE TABLE t (`date` DATE, id INT) PARTITION BY RANGE(`date`, `id`) (
          PARTITION `p201701_1000` VALUES LESS THAN ("2017-02-01", "1000"),
          PARTITION `p201702_2000` VALUES LESS THAN ("2017-03-01", "2000"),
          PARTITION `p201703_all` VALUES LESS THAN ("2017-04-01"))\
        """);
    assertThat(partitionOf("'2017-01-01', 200")).isEqualTo("p201701_1000");
    assertThat(partitionOf("'2017-01-01', 2000")).isEqualTo("p201701_1000");
    assertThat(partitionOf("'2017-02-01', 100")).isEqualTo("p201701_1000");
    assertThat(partitionOf("'2017-02-01', 2000")).isEqualTo("p201702_2000");
    assertThat(partitionOf("'2017-02-15', 5000")).isEqualTo("p201702_2000");
    assertThat(partitionOf("'2017-03-01', 2000")).isEqualTo("p201703_all");
    assertThat(partitionOf("'2017-03-10', 1")).isEqualTo("p201703_all");
    assertThat(partitionOf("NULL, 1")).isEqualTo("p201701_1000");
    assertThat(partitionOf("'2017-03-01', NULL")).isEqualTo("p201702_2000");
    assertNoPartition("'2017-04-01', 1000");
    assertNoPartition("'2017-04-01', NULL");
    assertNoPartition("'2017-05-01', 1000");
  }

  @Test
  void listsAreAddedAndDropped() {
    db.execute(
        """
        CREATE TABLE t (city VARCHAR(20)) PARTITION BY LIST(`city`) (
          PARTITION `p_cn` VALUES IN ("Beijing", "Shanghai", "Hong Kong"),
          PARTITION `p_usa` VALUES IN ("New York", "San Francisco"),
          PARTITION `p_jp` VALUES IN ("Tokyo"))\
        """,
        "ALTER TABLE t ADD PARTITION p_uk VALUES IN ('London')",
        "ALTER TABLE t ADD PARTITION IF NOT EXISTS P_UK VALUES IN ('Leeds')");
    assertThat(partitionOf("'London'")).isEqualTo("p_uk");
    assertThat(partitionOf("'Tokyo'")).isEqualTo("p_jp");

    db.execute("ALTER TABLE t DROP PARTITION p_jp", "ALTER TABLE t DROP PARTITION IF EXISTS p_jp");
    assertThat(partitions())
        .containsExactly(
            "p_cn ('Beijing', 'Shanghai', 'Hong Kong')",
            "p_usa ('New York', 'San Francisco')",
            "p_uk ('London')");
    assertThat(db.rows("SELECT city FROM t")).containsExactly("London");
    assertNoPartition("'Tokyo'");
    assertThat(db.failure("ALTER TABLE t DROP PARTITION p_jp")).hasMessageContaining("'p_jp'");
  }

  @Test
  void listsOfTwoColumnsMatchBoth() {
    db.execute(
        """
        CREATE TABLE t (id INT, city VARCHAR(20)) PARTITION BY LIST(id, city) (
          PARTITION p1_city VALUES IN (("1", "Beijing"), ("1", "Shanghai")),
          PARTITION p2_city VALUES IN (("2", "Beijing"), ("2", "Shanghai")),
          PARTITION p3_city VALUES IN (("3", "Beijing"), ("3", "Shanghai")))\
        """);
    assertThat(partitionOf("1, 'Beijing'")).isEqualTo("p1_city");
    assertThat(partitionOf("1, 'Shanghai'")).isEqualTo("p1_city");
    assertThat(partitionOf("2, 'Shanghai'")).isEqualTo("p2_city");
    assertThat(partitionOf("3, 'Beijing'")).isEqualTo("p3_city");
    assertNoPartition("1, 'Tianjin'");
    assertNoPartition("4, 'Beijing'");
  }

  @Test
  void aSeriesOfDaysExcludesItsEnd() {
    createRange("DATE", "FROM ('2022-01-03') TO ('2022-01-06') INTERVAL 1 DAY");
    assertThat(partitions())
        .containsExactly(
            "p20220103 [('2022-01-03'), ('2022-01-04'))",
            "p20220104 [('2022-01-04'), ('2022-01-05'))",
            "p20220105 [('2022-01-05'), ('2022-01-06'))");
  }

  @Test
  void aSeriesOfMonthsDoesNotDrift() {
    createRange("DATE", "FROM ('2024-01-31') TO ('2024-04-10') INTERVAL 1 MONTH");
    assertThat(partitions())
        .containsExactly(
            "p202401 [('2024-01-31'), ('2024-02-29'))",
            "p202402 [('2024-02-29'), ('2024-03-31'))",
            "p202403 [('2024-03-31'), ('2024-04-10'))");
  }

  @Test
  void aSeriesOfNumbersMixesWithOtherPartitions() {
    createRange(
        "TINYINT",
        "PARTITION low VALUES LESS THAN (-5), FROM (-5) TO (127) INTERVAL 100,"
            + " PARTITION high VALUES LESS THAN MAXVALUE");
    assertThat(partitions())
        .containsExactly(
            "low [(MIN_VALUE), (-5))",
            "p-5_95 [(-5), (95))",
            "p95_127 [(95), (127))",
            "high [(127), (MAXVALUE))");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DATETIME | 2024-01-01 22:00:00 | 2024-01-02 | 1 HOUR | p2024010122 p2024010123
          DATE | 2024-01-01 | 2024-01-20 | 2 WEEK | p20240101 p20240115
          DATETIME | 2023-01-01 | 2025-01-01 | 1 YEAR | p2023 p2024
          DATE | 2023-01-01 | 2025-01-01 | 2000000000 YEAR | p2023
          """)
  void aSeriesIsNamedByItsUnit(String type, String from, String to, String step, String names) {
    createRange(type, "FROM ('" + from + "') TO ('" + to + "') INTERVAL " + step);
    assertThat(String.join(" ", db.column(SHOW, "PartitionName"))).isEqualTo(names);
  }

  @Test
  void aPartitionMayHaveItsOwnBucketCount() {
    db.execute(
        "CREATE TABLE t (k INT) PARTITION BY RANGE(k) (PARTITION a VALUES LESS THAN (5))"
            + " DISTRIBUTED BY HASH(k) BUCKETS 2",
        "ALTER TABLE t ADD PARTITION b VALUES [(5), (99)) DISTRIBUTED BY HASH(k) BUCKETS 3",
        "CREATE TABLE u (k INT) DISTRIBUTED BY HASH(k) BUCKETS 2",
        "INSERT INTO t VALUES (1), (2), (5), (6), (7), (8), (9), (10), (11)",
        "INSERT INTO u SELECT k FROM t");
    assertThat(db.column(SHOW, "Buckets")).containsExactly("2", "3");
    assertThat(db.column("SHOW TABLETS FROM t PARTITIONS (b)", "Bucket"))
        .containsExactly("0", "1", "2");
    assertThat(db.rows("SELECT count(*) FROM t JOIN u ON t.k = u.k")).containsExactly("9");
    for (int k = 5; k <= 11; k++) {
      assertThat(db.rows("SELECT count(*) FROM t WHERE k = " + k)).containsExactly("1");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          RANGE(a) (PARTITION p VALUES LESS THAN (9), PARTITION q VALUES LESS THAN (5)) | overlaps
          RANGE(a) (PARTITION p VALUES LESS THAN (9), PARTITION q VALUES LESS THAN (9)) | overlaps
          RANGE(a) (PARTITION p VALUES [(1), (5)), PARTITION q VALUES [(4), (9)))       | overlaps
          RANGE(a) (PARTITION p VALUES [(5), (5)))                                      | is empty
          RANGE(a) (PARTITION p VALUES LESS THAN (1), PARTITION P VALUES LESS THAN (2)) | Two partitions
          RANGE(a) (PARTITION p VALUES LESS THAN ('x'))                | partition 'p', column 'a'
          RANGE(a) (PARTITION p VALUES LESS THAN (1, 2))               | a value for each of [a]
          RANGE(a, d) (PARTITION p VALUES LESS THAN (MAXVALUE, NULL))  | only MAXVALUE can follow
          RANGE(a) (PARTITION p VALUES IN (1))                         | needs VALUES LESS THAN
          LIST(a) (PARTITION p VALUES LESS THAN (1))                   | needs VALUES IN
          LIST(a) (PARTITION p VALUES IN (1), PARTITION q VALUES IN ('01')) | already in partition 'p'
          LIST(a, d) (PARTITION p VALUES IN (1))                       | a value for each of [a, d]
          LIST(f) (PARTITION p VALUES IN (1))                          | not exact
          LIST(z) ()                                                   | 'z'
          RANGE(a) (FROM (5) TO (1) INTERVAL 1)                        | FROM must be below TO
          RANGE(a) (FROM (1) TO (5) INTERVAL 0)                        | at least 1
          RANGE(a) (FROM (1) TO (5) INTERVAL 1 DAY)                    | takes no unit
          RANGE(d) (FROM ('2020-01-01') TO ('2021-01-01') INTERVAL 1 HOUR) | a DATE takes
          RANGE(a) (FROM (0) TO (2000000000) INTERVAL 1)               | at most 10000 partitions
          RANGE(a) (FROM (0) TO (999) INTERVAL 1) DISTRIBUTED BY RANDOM BUCKETS 999 | at most 100000 tablets
          """)
  void refusesBadPartitions(String clause, String message) {
    assertThat(db.failure("CREATE TABLE t (a INT, d DATE, f FLOAT) PARTITION BY " + clause))
        .hasMessageContaining(message);
    assertThat(db.rows("SHOW TABLES")).isEmpty();
  }

  @Test
  void anUnpartitionedTableKeepsItsOnePartition() {
    db.execute("CREATE TABLE t (a INT)");
    assertThat(db.failure("ALTER TABLE t DROP PARTITION t"))
        .hasMessageContaining("not partitioned");
    assertThat(db.failure("ALTER TABLE t ADD PARTITION p VALUES IN (1)"))
        .hasMessageContaining("not partitioned");
    assertThat(db.column(SHOW, "PartitionName")).containsExactly("t");
  }

  private void createRange(String type, String partitions) {
    db.execute("CREATE TABLE t (k " + type + ") PARTITION BY RANGE(k) (" + partitions + ")");
  }

  private List<String> partitions() {
    List<String> names = db.column(SHOW, "PartitionName");
    List<String> ranges = db.column(SHOW, "Range");
    return IntStream.range(0, names.size())
        .mapToObj(i -> names.get(i) + " " + ranges.get(i))
        .toList();
  }

  /** Inserts a row, and names the partition that grew. */
  private String partitionOf(String values) {
    List<String> before = db.column(SHOW, "RowCount");
    db.execute("INSERT INTO t VALUES (" + values + ")");
    List<String> after = db.column(SHOW, "RowCount");
    int grown =
        IntStream.range(0, after.size())
            .filter(i -> !after.get(i).equals(before.get(i)))
            .findAny()
            .orElseThrow();
    return db.column(SHOW, "PartitionName").get(grown);
  }

  private void assertNoPartition(String values) {
    assertThat(db.failure("INSERT INTO t VALUES (" + values + ")").code())
        .isEqualTo(ErrorCode.NO_PARTITION);
  }
}
