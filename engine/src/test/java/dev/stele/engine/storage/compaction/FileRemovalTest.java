package dev.stele.engine.storage.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.engine.TestEngine;
import dev.stele.engine.metadata.SegmentRef;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.BatchStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FileRemovalTest {
  private final Node node = new Node();
  private final TestEngine db = node.db;

  @BeforeEach
  void create() {
    db.execute(
        """
        CREATE TABLE t (k INT, v INT) DUPLICATE KEY(k) PARTITION BY RANGE(k) (
          PARTITION low VALUES LESS THAN (10), PARTITION high VALUES LESS THAN MAXVALUE)
        DISTRIBUTED BY HASH(k) BUCKETS 1\
        """,
        "INSERT INTO t VALUES (1, 1)",
        "INSERT INTO t VALUES (2, 2)");
  }

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void aQueryStillReadsAVersionThatWasCompactedAwayBeforeItsScanBegan() {
    Result.Rows planned = query();
    node.compact("t");
    assertThat(db.segmentFiles()).hasSize(3);
    assertThat(TestEngine.values(planned)).hasSize(2);

    db.runBackgroundWork();
    assertThat(db.segmentFiles()).hasSize(1);
    assertThatThrownBy(planned::open).hasMessageContaining("closed");
  }

  @Test
  void anOpenStreamOutlivesItsResult() {
    BatchStream stream;
    try (Result.Rows rows = query()) {
      stream = rows.open();
    }
    db.execute("DROP TABLE t FORCE");
    db.runBackgroundWork();
    assertThat(db.segmentFiles()).hasSize(2);
    assertThat(stream.next().size()).isPositive();
    stream.close();
    db.runBackgroundWork();
    assertThat(db.segmentFiles()).isEmpty();
  }

  @Test
  void anOldReaderKeepsOnlyTheFilesOfItsOwnSnapshot() {
    List<Path> its = db.segmentFiles();
    try (Result.Rows _ = query()) {
      db.execute("INSERT INTO t VALUES (3, 3)", "DROP TABLE t FORCE");
      db.runBackgroundWork();
      assertThat(db.segmentFiles()).isEqualTo(its);
    }
  }

  @Test
  void noKindOfStatementKeepsItsLease() {
    db.execute("EXPLAIN ANALYZE SELECT * FROM t", "INSERT INTO t SELECT * FROM t");
    db.execute("DELETE FROM t WHERE k = 1", "SELECT * FROM t LIMIT 1");
    db.session().describe("SELECT * FROM t");
    db.failure("SELECT missing FROM t");
    db.failure("SELECT 9223372036854775807 + k FROM t");
    db.failure("INSERT INTO t SELECT 'x', k FROM t");
    assertThat(db.engine().cachedBytes()).isPositive();

    db.execute("DROP TABLE t FORCE");
    db.runBackgroundWork();
    assertThat(db.segmentFiles()).isEmpty();
    assertThat(db.engine().cachedBytes()).isZero();
  }

  @Test
  void theRecycleBinKeepsFilesUntilItIsEmptied() {
    db.execute("DROP TABLE t");
    node.settle();
    db.restart(node.clock);
    db.execute("RECOVER TABLE t");
    assertThat(db.rows("SELECT sum(v) FROM t")).containsExactly("3");

    db.execute("DROP TABLE t");
    node.clock.advance(Duration.ofDays(30));
    node.settle();
    assertThat(db.segmentFiles()).isEmpty();
  }

  @Test
  void aFileThatIsMostlyDeadIsRepackedWithItsDeletedRows() {
    db.execute("TRUNCATE TABLE t");
    node.insert("t", -50, 3000, row -> row + ", " + row * 7919 % 10_007);
    db.execute("DELETE FROM t WHERE k = -1", "ALTER TABLE t DROP PARTITION high FORCE");
    node.clock.advance(Duration.ofDays(30));
    node.settle();

    SegmentRef only = node.segments("t").getFirst();
    assertThat(only.rowCount()).isEqualTo(60);
    assertThat(node.fileBytes()).isBetween(only.length(), only.length() + 100);
    assertThat(db.rows("SELECT count(*), sum(k) FROM t")).containsExactly("59|-1229");
  }

  @Test
  void aStartRemovesTheFilesThatNoCommitNames() throws IOException {
    Files.writeString(db.folder().resolve("segments/0123456789abcdef.seg"), "half a load");
    db.restart(node.clock);
    node.assertNothingIsLeftOver();
  }

  private Result.Rows query() {
    return (Result.Rows) db.session().execute("SELECT * FROM t");
  }
}
