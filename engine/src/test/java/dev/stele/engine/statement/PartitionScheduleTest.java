package dev.stele.engine.statement;

import static dev.stele.engine.statement.Restarts.always;
import static dev.stele.engine.statement.Restarts.at;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.engine.TestEngine;
import dev.stele.engine.load.commit.Load;
import dev.stele.engine.memory.MemoryBudget;
import java.time.Clock;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Partitions that loads and the calendar create, and that the calendar drops. */
class PartitionScheduleTest {
  /** A Tuesday, which is in the first week of 2025. */
  private static final Clock NOW = at("2024-12-31T23:30");

  private final TestEngine db = new TestEngine(new MemoryBudget(256L << 20), NOW);

  @AfterEach
  void close() {
    db.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          time_unit=HOUR                        | p2024123123 p2025010100 | 2024-12-31 23:00:00
          time_unit=day                         | p20241231 p20250101     | 2024-12-31 00:00:00
          time_unit=DAY time_zone=Asia/Tokyo    | p20250101 p20250102     | 2025-01-01 00:00:00
          time_unit=WEEK                        | p2025_01 p2025_02       | 2024-12-30 00:00:00
          time_unit=WEEK start_day_of_week=3    | p2024_52 p2025_01       | 2024-12-25 00:00:00
          time_unit=MONTH start_day_of_month=28 | p202412 p202501         | 2024-12-28 00:00:00
          time_unit=YEAR                        | p2024 p2025             | 2024-01-01 00:00:00
          time_unit=YEAR create_history_partition=true start=-9 history_partition_num=1 | p2023 p2024 p2025 | 2023-01-01 00:00:00
          """)
  void createsTheWindow(String rule, String names, String start) {
    db.execute(dynamic("DATETIME", "end=1 prefix=p " + rule));
    assertThat(partitions("PartitionName")).containsExactly(names.split(" "));
    assertThat(partitions("Range").getFirst()).startsWith("[('" + start + "')");
  }

  @Test
  void theWindowMovesWithTheClock() {
    db.execute(
        dynamic(
            "DATE",
            "time_unit=DAY start=-1 end=2 prefix=d buckets=3"
                + " reserved_history_periods=[2025-01-01,2025-01-01]"),
        "INSERT INTO t VALUES ('2024-12-31'), ('2025-01-01'), ('2025-01-02')",
        "ALTER TABLE t ADD PARTITION mine VALUES [('2025-01-04'), ('2025-01-05'))");
    Clock later = at("2025-01-03T00:00");
    db.restart(later);
    db.runBackgroundWork();
    always(
        db,
        later,
        () -> {
          assertThat(partitions("PartitionName"))
              .containsExactly("d20250101", "d20250102", "d20250103", "mine", "d20250105");
          assertThat(db.rows("SELECT min(d), count(*) FROM t")).containsExactly("2025-01-01|2");
          assertThat(db.column("SHOW CATALOG RECYCLE BIN", "Name")).containsExactly("d20241231");
        });
    assertThat(partitions("Buckets")).containsExactly("3", "3", "3", "1", "3");
    int entries = db.log().size();
    db.runBackgroundWork();
    assertThat(db.log().size()).isEqualTo(entries);

    db.execute("ALTER TABLE t SET ('dynamic_partition.enable' = 'false')");
    db.restart(at("2030-01-01T00:00"));
    db.runBackgroundWork();
    assertThat(partitions("PartitionName")).hasSize(5);
    assertThat(db.rows("SHOW DYNAMIC PARTITION TABLES"))
        .containsExactly("t|false|DAY|-1|2|d|3|[2025-01-01,2025-01-01]");
    db.execute("ALTER TABLE t SET ('dynamic_partition.enable'='true', 'dynamic_partition.end'=0)");
    assertThat(partitions("PartitionName")).containsExactly("d20250101", "d20300101");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT  | time_unit=DAY end=1 prefix=p          | 'd' is INT
          DATE | time_unit=HOUR end=1 prefix=p         | needs a DATETIME
          DATE | time_unit=DAYS end=1 prefix=p         | one of [HOUR
          DATE | time_unit=DAY end=1                   | dynamic_partition.prefix
          DATE | time_unit=DAY end=2147483647 prefix=p | at most 500
          DATE | time_unit=DAY end=1 prefix=p start=3  | dynamic_partition.start
          DATE | time_unit=DAY end=1 prefix=p strat=-3 | Unknown property
          DATE | time_unit=DAY end=1 prefix=p time_zone=Mars | time_zone
          DATE | time_unit=DAY end=1 prefix=p create_history_partition=true | needs start
          DATE | time_unit=DAY end=1 prefix=p reserved_history_periods=[2020-01-01] | like [
          """)
  void refusesABadRule(String type, String rule, String message) {
    assertThat(db.failure(dynamic(type, rule))).hasMessageContaining(message);
    assertThat(db.rows("SHOW TABLES")).isEmpty();
  }

  @Test
  void partitionsCoolDown() {
    db.execute(
        dynamic("DATE", "time_unit=DAY end=1 prefix=p hot_partition_num=1"),
        "ALTER TABLE t ADD PARTITION old VALUES LESS THAN ('2000-01-01')");
    assertThat(partitions("StorageMedium")).containsExactly("NULL", "SSD", "SSD");
    db.execute(
        "ALTER TABLE t MODIFY PARTITION old"
            + " SET ('storage_medium' = 'ssd', 'storage_cooldown_time' = '2026-01-01 01:00:00')");
    Clock later = at("2025-01-01T00:00");
    db.restart(later);
    always(
        db,
        later,
        () -> assertThat(partitions("StorageMedium")).containsExactly("SSD", "HDD", "SSD"));
    assertThat(partitions("CooldownTime"))
        .containsExactly("2026-01-01 01:00:00", "2025-01-01 00:00:00", "2025-01-02 00:00:00");
  }

  @Test
  void anUnpartitionedTableMovesAsAWhole() {
    db.execute("CREATE TABLE t (a INT)", "ALTER TABLE t SET ('storage_medium' = 'SSD')");
    assertThat(partitions("StorageMedium")).containsExactly("SSD");
    db.execute("ALTER TABLE t MODIFY PARTITION (*) SET ('storage_medium' = 'HDD')");
    assertThat(partitions("StorageMedium")).containsExactly("HDD");
    assertThat(db.rows("SHOW CREATE TABLE t").getFirst()).contains("'storage_medium' = 'HDD'");
  }

  @Test
  void anOverwriteCreatesPartitionsUnlessItNamesSome() {
    db.execute(
        "CREATE TABLE t AUTO PARTITION BY LIST (k) () AS SELECT 1 AS k UNION ALL SELECT 2",
        "INSERT OVERWRITE TABLE t VALUES (2), (3)");
    assertThat(db.failure("INSERT OVERWRITE TABLE t PARTITION (p2) VALUES (4)").code())
        .isEqualTo(ErrorCode.NO_PARTITION);
    assertThat(db.rows("SELECT k FROM t ORDER BY k")).containsExactly("2", "3");
    assertThat(partitions("PartitionName")).containsExactlyInAnyOrder("p1", "p2", "p3");
  }

  @Test
  void aLoadCreatesRangesAroundThoseThatExist() {
    db.execute(
        """
        CREATE TABLE t (d DATE NOT NULL, n INT SUM) AUTO PARTITION BY RANGE (date_trunc(d, 'month'))
        (PARTITION mid VALUES [('2024-02-10'), ('2024-02-20'))) DISTRIBUTED BY HASH(d) BUCKETS 2\
        """,
        "INSERT INTO t VALUES ('2024-02-01', 1), ('2024-02-15', 1), ('9999-12-31', 1)",
        "INSERT INTO t VALUES ('2024-02-29', 1), ('2024-02-01', 1)");
    always(
        db,
        () -> {
          assertThat(partitions("PartitionName"))
              .containsExactly("p20240201000000", "mid", "p20240201000000_2", "p99991201000000");
          assertThat(partitions("Range"))
              .containsExactly(
                  "[('2024-02-01'), ('2024-02-10'))",
                  "[('2024-02-10'), ('2024-02-20'))",
                  "[('2024-02-20'), ('2024-03-01'))",
                  "[('9999-12-01'), (MAXVALUE))");
          assertThat(db.rows("SELECT n FROM t ORDER BY d")).containsExactly("2", "1", "1", "1");
        });
  }

  @Test
  void aLoadCreatesAListPartitionForEachKey() {
    db.execute(
        "CREATE TABLE t (s STRING, n INT) AUTO PARTITION BY LIST (s, n) ()",
        "INSERT INTO t VALUES ('a', 1), ('A', 1), (NULL, 1), ('NULL', 1), ('é', 2), ('a', 1)");
    assertThat(partitions("PartitionName"))
        .containsExactly("pa_1", "pA_1_2", "pNULL_1", "pNULL_1_2", "p__2");
    assertThat(partitions("RowCount")).containsExactly("2", "1", "1", "1", "1");
    assertThat(db.rows("SELECT count(*) FROM t WHERE s IS NULL")).containsExactly("1");
  }

  @Test
  void racingLoadsShareThePartitionsThatTheyCreate() {
    db.execute("CREATE TABLE t (k INT, n INT SUM) AUTO PARTITION BY LIST (k) ()");
    try (Load early = OpenLoad.of(db, "t", "SELECT 0, 1")) {
      IntStream.range(0, 30)
          .parallel()
          .forEach(
              i -> db.execute("INSERT INTO t VALUES (%d, 1), (%d, 1)".formatted(i / 3, i % 10)));
      db.execute("ALTER TABLE t MODIFY COLUMN k BIGINT");
      OpenLoad.append(db, early, "SELECT 5, 1 UNION ALL SELECT 77, 1");
      early.commit();
    }
    assertThat(partitions("RowCount")).hasSize(11).containsOnly("1");
    assertThat(db.rows("SELECT k, n FROM t WHERE n <> 6 ORDER BY k"))
        .containsExactly("0|7", "5|7", "77|1");
  }

  @Test
  void aLoadMayNotCreateTooMany() {
    db.execute("CREATE TABLE t (k INT) AUTO PARTITION BY LIST (k) ()");
    String rows =
        IntStream.range(0, 2_001).mapToObj(i -> "(" + i + ")").collect(Collectors.joining(","));
    assertThat(db.failure("INSERT INTO t VALUES " + rows)).hasMessageContaining("at most 2000");
    assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("0");
  }

  @Test
  void keepsSoManyPastPartitionsAndSizesNewOnesByThem() {
    db.execute(
        """
        CREATE TABLE t (d DATETIME NOT NULL) AUTO PARTITION BY RANGE (date_trunc(d, 'day')) ()
        DISTRIBUTED BY RANDOM BUCKETS AUTO
        PROPERTIES ('partition.retention_count' = '2', 'estimate_partition_size' = '3G')\
        """,
        "INSERT INTO t VALUES ('2020-01-01'), ('2021-01-01'), ('2024-12-30'), ('2024-12-31')",
        "INSERT INTO t VALUES ('2030-01-01')");
    db.runBackgroundWork();
    assertThat(db.rows("SELECT year(d) FROM t ORDER BY d"))
        .containsExactly("2021", "2024", "2024", "2030");
    assertThat(partitions("Buckets")).containsExactly("3", "3", "3", "1");
  }

  @Test
  void emptyAutomaticPartitionsPushOutNoRows() {
    db.execute(
        """
        CREATE TABLE t (d DATE NOT NULL) AUTO PARTITION BY RANGE (date_trunc(d, 'day')) ()
        PROPERTIES ('partition.retention_count' = '1')\
        """,
        "INSERT INTO t VALUES ('2020-01-01')",
        "INSERT INTO t VALUES ('2020-02-01')",
        "TRUNCATE TABLE t PARTITION (p20200201000000)");
    db.runBackgroundWork();
    assertThat(db.rows("SELECT d FROM t")).containsExactly("2020-01-01");
  }

  private List<String> partitions(String column) {
    return db.column("SHOW PARTITIONS FROM t", column);
  }

  private static String dynamic(String type, String rule) {
    return "CREATE TABLE t (d %s) PARTITION BY RANGE(d) () PROPERTIES (%s)"
        .formatted(
            type,
            Stream.of(rule.split(" "))
                .map(pair -> "'dynamic_partition." + pair.replace("=", "' = '") + "'")
                .collect(Collectors.joining(", ")));
  }
}
