package dev.stele.engine.statement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.engine.TestEngine;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The layouts with which Doris's manual introduces aggregate tables. */
class DorisExamplesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        PARTITION BY RANGE(`date`) (
          PARTITION `p201701` VALUES LESS THAN ("2017-02-01"),
          PARTITION `p201702` VALUES LESS THAN ("2017-03-01"),
          PARTITION `p201703` VALUES LESS THAN ("2017-04-01"))\
        """,
        """
        PARTITION BY LIST(`city`) (
          PARTITION `p_cn` VALUES IN ("Beijing", "Shanghai", "Hong Kong"),
          PARTITION `p_usa` VALUES IN ("New York", "San Francisco"),
          PARTITION `p_jp` VALUES IN ("Tokyo"))\
        """
      })
  void aggregatesVisits(String partitions) {
    String beijing = "1, '2017-01-05', '2017-01-05 08:00:00', 'Beijing', 20, NULL";
    String tokyo = "2, '2017-03-05', '2017-03-05 09:00:00', 'Tokyo', 30, 1";
    try (TestEngine db = new TestEngine()) {
      db.execute(
          table(partitions),
          "INSERT INTO visits VALUES (%s, '2017-01-05', 20, 10, 10), (%1$s, '2017-01-06', 15, 2, 2)"
              .formatted(beijing),
          "INSERT INTO visits VALUES (%s, '2017-01-04', 5, 7, 7)".formatted(beijing),
          "INSERT INTO visits (user_id, `date`, `timestamp`, city, age, sex) VALUES (%s)"
              .formatted(tokyo));
      Restarts.always(
          db,
          () -> {
            assertThat(
                    db.rows(
                        "SELECT user_id, last_visit_date, cost, max_dwell_time, min_dwell_time"
                            + " FROM visits ORDER BY 1"))
                .containsExactly(
                    "1|2017-01-04 00:00:00|40|10|2", "2|1970-01-01 00:00:00|0|0|99999");
            assertThat(db.column("SHOW PARTITIONS FROM visits", "RowCount"))
                .containsExactly("1", "0", "1");
          });
      assertThat(db.column("SHOW PARTITIONS FROM visits", "StorageMedium")).containsOnly("HDD");
      assertThat(db.column("DESC visits", "Extra")).endsWith("", "REPLACE", "SUM", "MAX", "MIN");
    }
  }

  private static String table(String partitions) {
    return """
      CREATE TABLE IF NOT EXISTS test.visits (
        `user_id` LARGEINT NOT NULL COMMENT "who",
        `date` DATE NOT NULL,
        `timestamp` DATETIME NOT NULL,
        `city` VARCHAR(20) NOT NULL,
        `age` SMALLINT,
        `sex` TINYINT,
        `last_visit_date` DATETIME REPLACE DEFAULT "1970-01-01 00:00:00",
        `cost` BIGINT SUM DEFAULT "0",
        `max_dwell_time` INT MAX DEFAULT "0",
        `min_dwell_time` INT MIN DEFAULT "99999"
      )
      ENGINE=olap
      AGGREGATE KEY(`user_id`, `date`, `timestamp`, `city`, `age`, `sex`)
      %s
      DISTRIBUTED BY HASH(`user_id`) BUCKETS 16
      PROPERTIES (
        "replication_num" = "1",
        "storage_medium" = "SSD",
        "storage_cooldown_time" = "2018-01-01 12:00:00"
      );
      """
        .formatted(partitions);
  }
}
