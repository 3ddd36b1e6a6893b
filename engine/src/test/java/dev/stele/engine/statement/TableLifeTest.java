package dev.stele.engine.statement;

import static dev.stele.engine.statement.Restarts.always;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.TestEngine;
import dev.stele.engine.load.commit.Load;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableLifeTest {
  private final TestEngine db = new TestEngine();

  @BeforeEach
  void fill() {
    db.execute(
        """
        CREATE TABLE t (k INT, v STRING) UNIQUE KEY(k) PARTITION BY RANGE(k) (
          PARTITION a VALUES LESS THAN (10),
          PARTITION b VALUES LESS THAN (20) DISTRIBUTED BY HASH(k) BUCKETS 3)\
        """,
        "INSERT INTO t VALUES (1, 'old'), (11, 'eleven')",
        "INSERT INTO t VALUES (1, 'one')");
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void truncatesPartitionsAndTables() {
    db.execute("TRUNCATE TABLE t PARTITION (a)");
    always(db, () -> assertThat(rows("t")).containsExactly("11|eleven"));
    assertThat(db.failure("TRUNCATE TABLE t PARTITION (b, c)")).hasMessageContaining("'c'");
    assertThat(rows("t")).hasSize(1);
    db.execute("TRUNCATE TABLE t", "INSERT INTO t VALUES (2, 'two')");
    always(db, () -> assertThat(rows("t")).containsExactly("2|two"));
    assertThat(db.column("SHOW PARTITIONS FROM t", "Buckets")).containsExactly("1", "3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TRUNCATE TABLE t",
        "ALTER TABLE t RENAME u",
        "ALTER TABLE t REPLACE WITH TABLE copy",
        "ALTER TABLE t DROP PARTITION a"
      })
  void aLoadIntoWhatIsGoneFails(String statement) {
    db.execute("CREATE TABLE copy LIKE t");
    try (Load load = OpenLoad.of(db, "t", "SELECT 2, 'late'")) {
      db.execute(statement);
      assertThatThrownBy(load::commit)
          .isInstanceOfSatisfying(
              SteleException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CONFLICT));
    }
    for (String table : db.rows("SHOW TABLES")) {
      assertThat(rows(table)).doesNotContain("2|late");
    }
  }

  @Test
  void aStagedCopyReplacesItsTable() {
    db.execute(
        "CREATE TABLE staged LIKE t",
        "CREATE TABLE IF NOT EXISTS staged LIKE t",
        "INSERT INTO staged SELECT k, upper(v) FROM t");
    assertThat(definition("staged")).isEqualTo(definition("t").replace("`t`", "`staged`"));
    db.execute("ALTER TABLE t REPLACE WITH TABLE staged");
    always(
        db,
        () -> {
          assertThat(rows("t")).containsExactly("1|ONE", "11|ELEVEN");
          assertThat(rows("staged")).containsExactly("1|one", "11|eleven");
        });
    db.execute("ALTER TABLE t REPLACE WITH TABLE staged PROPERTIES ('swap' = 'false')");
    assertThat(db.rows("SHOW TABLES")).containsExactly("t");
    assertThat(rows("t")).containsExactly("1|one", "11|eleven");
    db.execute("RECOVER TABLE t AS undone", "ALTER TABLE undone RENAME TO back");
    always(db, () -> assertThat(rows("back")).containsExactly("1|ONE", "11|ELEVEN"));
  }

  @Test
  void createsATableFromAQuery() {
    Result result = db.execute("CREATE TABLE c AS SELECT k * 2 AS twice, v, NULL AS n FROM t;");
    assertThat(((Result.Count) result).rows()).isEqualTo(2);
    db.execute(
        "CREATE TABLE IF NOT EXISTS c AS SELECT 1",
        "CREATE TABLE u (id, text) UNIQUE KEY(id) COMMENT 'x' AS"
            + " WITH q AS (SELECT 1, 'a' UNION ALL SELECT 1, 'a') SELECT * FROM q");
    always(
        db,
        () -> {
          assertThat(db.rows("SHOW TABLES")).containsExactly("c", "t", "u");
          assertThat(rows("c")).containsExactly("2|one|NULL", "22|eleven|NULL");
          assertThat(db.rows("SELECT id, text FROM u")).containsExactly("1|a");
          assertThat(db.column("SHOW PARTITIONS FROM c", "PartitionName")).containsExactly("c");
        });
  }

  @Test
  void aFailedCreateTableAsLeavesNothing() {
    String tooFew = "PARTITION BY LIST(k) (PARTITION p VALUES IN (1))";
    assertThat(db.failure("CREATE TABLE c " + tooFew + " AS SELECT * FROM t").code())
        .isEqualTo(ErrorCode.NO_PARTITION);
    assertThat(db.failure("CREATE TABLE c AS\nSELECT nothing FROM t"))
        .hasMessageContaining("line 2, column 8");
    assertThat(db.failure("CREATE TABLE c (x) AS SELECT * FROM t")).hasMessageContaining("2 col");
    assertThat(db.failure("CREATE TABLE c AS DELETE FROM t")).hasMessageContaining("a query");
    assertThat(db.failure("CREATE TABLE t AS SELECT 1").code()).isEqualTo(ErrorCode.TABLE_EXISTS);
    assertThat(db.session().snapshot().allTables()).hasSize(1);
  }

  @Test
  void aCreateTableAsThatACrashCutsShortLeavesNothing() {
    db.log().loseNextReply();
    db.failure("CREATE TABLE c AS SELECT * FROM t");
    always(db, () -> assertThat(db.session().snapshot().allTables()).hasSize(1));
  }

  @Test
  void recoversTheLastTableOfANameOrOneById() {
    db.execute("DROP TABLE t", "CREATE TABLE t (x INT)", "INSERT INTO t VALUES (7)");
    assertThat(db.failure("RECOVER TABLE t").code()).isEqualTo(ErrorCode.TABLE_EXISTS);
    db.execute("DROP TABLE t");
    db.runBackgroundWork();
    always(db, () -> assertThat(binned("Name")).containsExactly("t", "t"));
    db.execute("RECOVER TABLE test.t " + binned("TableId").getFirst() + " AS first");
    db.execute("RECOVER TABLE t");
    assertThat(rows("first")).containsExactly("1|one", "11|eleven");
    assertThat(rows("t")).containsExactly("7");
    db.execute("DROP TABLE t FORCE");
    assertThat(db.failure("RECOVER TABLE t")).hasMessageContaining("recycle bin has no table 't'");
  }

  @Test
  void recoversADatabaseWithItsLabels() {
    db.execute("INSERT INTO t WITH LABEL once VALUES (2, 'two')", "DROP DATABASE test");
    always(db, () -> assertThat(binned("Type")).containsExactly("Database"));
    assertThat(db.failure("RECOVER DATABASE test").code()).isEqualTo(ErrorCode.DATABASE_EXISTS);
    db.execute("RECOVER DATABASE test AS old");
    always(db, () -> assertThat(rows("old.t")).containsExactly("1|one", "2|two", "11|eleven"));
    assertThat(db.failure("INSERT INTO old.t WITH LABEL once VALUES (2, 'two')").code())
        .isEqualTo(ErrorCode.LABEL_EXISTS);
  }

  @Test
  void aRecoveredPartitionHasTheColumnsOfToday() {
    db.execute(
        "ALTER TABLE t DROP PARTITION a, DROP PARTITION b FORCE",
        "ALTER TABLE t ADD COLUMN n INT DEFAULT 3, MODIFY COLUMN k BIGINT",
        "ALTER TABLE t ADD PARTITION c VALUES [(5), (6))");
    db.runBackgroundWork();
    always(db, () -> assertThat(binned("Name")).containsExactly("a"));
    assertThat(db.failure("RECOVER PARTITION a FROM t")).hasMessageContaining("overlaps");
    db.execute(
        "ALTER TABLE t DROP PARTITION c",
        "RECOVER PARTITION A AS again FROM t",
        "ALTER TABLE t RENAME PARTITION again low");
    always(db, () -> assertThat(rows("t")).containsExactly("1|one|3"));
    assertThat(db.column("SHOW PARTITIONS FROM t", "PartitionName")).containsExactly("low");
  }

  @Test
  void theBinKeepsFilesForADay() {
    db.restart(Restarts.at("2025-01-01T12:00"));
    db.execute("DROP TABLE t");
    db.restart(Restarts.at("2025-01-02T11:59"));
    db.runBackgroundWork();
    assertThat(db.column("SHOW CATALOG RECYCLE BIN WHERE NAME LIKE 't%'", "EraseTime"))
        .containsExactly("2025-01-02 12:00:00");
    assertThat(db.rows("SHOW CATALOG RECYCLE BIN WHERE NAME = 't%'")).isEmpty();
    assertThat(db.segmentFiles()).isNotEmpty();
    db.restart(Restarts.at("2025-01-02T12:00"));
    db.runBackgroundWork();
    db.runBackgroundWork();
    assertThat(binned("Name")).isEmpty();
    assertThat(db.segmentFiles()).isEmpty();
  }

  @Test
  void erasesATableAndWhatWasDroppedFromIt() {
    db.execute("CREATE TABLE u LIKE t", "ALTER TABLE t DROP PARTITION a", "DROP TABLE t");
    db.execute("DROP TABLE u");
    String erase = "DROP CATALOG RECYCLE BIN WHERE 'TableId' = " + binned("TableId").getFirst();
    db.execute(erase);
    assertThat(binned("Name")).containsExactly("u");
    assertThat(db.failure(erase)).hasMessageContaining("nothing with that id");
  }

  @Test
  void showsLiveRowsAndBytes() {
    db.execute("CREATE TABLE empty (a INT)");
    long bytes =
        db.column("SHOW TABLETS FROM t", "DataSize").stream().mapToLong(Long::parseLong).sum();
    assertThat(bytes).isPositive();
    assertThat(db.rows("SHOW DATA"))
        .containsExactly("empty|0|1|0", "t|" + bytes + "|4|2", "Total|" + bytes + "|5|2");
    assertThat(db.column("SHOW DATA FROM empty", "RowCount")).containsExactly("0", "0");
  }

  @Test
  void compactsAndBuildsIndexesOnRequest() {
    db.execute("INSERT INTO t VALUES (2, 'two')", "ADMIN COMPACT TABLE t");
    assertThat(db.column("SHOW TABLETS FROM t PARTITION a", "SegmentCount")).containsExactly("1");
    List<String> before = db.column("SHOW PARTITIONS FROM t", "DataSize");
    db.execute("CREATE INDEX i ON t (v)", "BUILD INDEX i ON t PARTITIONS (b)");
    List<String> after = db.column("SHOW PARTITIONS FROM t", "DataSize");
    assertThat(after.getFirst()).isEqualTo(before.getFirst());
    assertThat(Long.parseLong(after.getLast())).isGreaterThan(Long.parseLong(before.getLast()));
    assertThat(db.rows("SELECT k FROM t WHERE v = 'eleven'")).containsExactly("11");
    assertThat(db.failure("BUILD INDEX j ON t")).hasMessageContaining("no index 'j'");
    assertThat(db.failure("SHOW BUILD INDEX")).hasMessageContaining("have finished");
  }

  private List<String> rows(String table) {
    return db.rows("SELECT * FROM " + table + " ORDER BY 1");
  }

  private List<String> binned(String column) {
    return db.column("SHOW CATALOG RECYCLE BIN", column);
  }

  private String definition(String table) {
    return db.column("SHOW CREATE TABLE " + table, "Create Table").getFirst();
  }
}
