package dev.stele.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
  private static final List<String> QUERIES =
      List.of(
          "SELECT * FROM d.latest ORDER BY k",
          "SELECT k, n, bitmap_to_string(seen) FROM d.summed ORDER BY k",
          "SELECT * FROM d.events ORDER BY day, k",
          "SELECT * FROM d.daily ORDER BY 1",
          "SHOW CREATE TABLE d.latest",
          "SHOW CREATE TABLE d.events",
          "SHOW CREATE MATERIALIZED VIEW totals ON d.events");

  private static ServerProcess server;
  private static Sql sql;

  @TempDir Path folder;

  @BeforeAll
  static void start() {
    server = ServerProcess.start();
    sql = new Sql(server);
    sql.execute(
        "CREATE DATABASE d",
        "CREATE TABLE d.latest (k INT, at INT, v STRING) UNIQUE KEY (k) DISTRIBUTED BY HASH (k) BUCKETS 2"
            + " PROPERTIES ('function_column.sequence_col' = 'at')",
        "INSERT INTO d.latest SELECT n, 5, n FROM unnest(sequence(1, 9000)) AS s(n)",
        "UPDATE d.latest SET v = 'new' WHERE k % 7 = 0",
        "DELETE FROM d.latest WHERE k BETWEEN 100 AND 8500",
        "INSERT INTO d.latest (k, at, __DORIS_DELETE_SIGN__) VALUES (1, 9, 1)",
        "CREATE TABLE d.summed (k INT, n BIGINT SUM, seen BITMAP BITMAP_UNION) AGGREGATE KEY (k)",
        "INSERT INTO d.summed VALUES (1, 2, to_bitmap(3))",
        "INSERT INTO d.summed VALUES (1, 5, to_bitmap(4))",
        "CREATE TABLE d.events (day DATE NOT NULL, k INT, tags ARRAY<STRING>, doc JSON)"
            + " AUTO PARTITION BY RANGE (date_trunc(day, 'month')) ()",
        "INSERT INTO d.events VALUES ('2026-01-05', 1, ['a'], '{\"b\": 1}'), ('2026-03-05', 2, NULL, NULL)",
        "ALTER TABLE d.events ADD COLUMN added INT DEFAULT '7'",
        "CREATE MATERIALIZED VIEW totals AS SELECT day, sum(k) FROM d.events GROUP BY day",
        "CREATE VIEW d.daily AS SELECT day, sum(k) FROM d.events GROUP BY day",
        "CREATE TABLE d.first (k INT)",
        "CREATE TABLE d.second (k INT)");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void oneTakenUnderLoadGivesTheSameAnswersOnAnEmptyServer() {
    AtomicBoolean done = new AtomicBoolean();
    Runnable write =
        () -> sql.execute("INSERT INTO d.first VALUES (1)", "INSERT INTO d.second VALUES (1)");
    write.run();
    CompletableFuture<?> loading =
        CompletableFuture.runAsync(
            () -> {
              while (!done.get()) {
                write.run();
              }
            });
    sql.execute("BACKUP SNAPSHOT d.monday TO '" + folder + "'");
    done.set(true);
    loading.join();

    try (ServerProcess other = ServerProcess.start()) {
      Sql restored = new Sql(other);
      restored.execute("RESTORE SNAPSHOT d.monday FROM '" + folder + "'");
      // The deleted key is still known to have had a later sequence value.
      restored.execute("INSERT INTO d.latest VALUES (1, 8, 'stale')");
      QUERIES.forEach(
          query -> assertThat(restored.rows(query)).isNotEmpty().isEqualTo(sql.rows(query)));
      assertThat(
              restored.rows("SELECT (SELECT sum(k) FROM d.first) - (SELECT sum(k) FROM d.second)"))
          .isSubsetOf("0", "1");
    }
  }

  @Test
  void aLaterOneCopiesOnlyNewSegments() throws IOException {
    String backUp = "BACKUP SNAPSHOT d.%s TO '" + folder + "' ON (growing)";
    sql.execute(
        "CREATE TABLE d.growing (k INT) PROPERTIES ('disable_auto_compaction' = 'true')",
        "INSERT INTO d.growing VALUES (1)",
        backUp.formatted("one"),
        "INSERT INTO d.growing VALUES (2)",
        backUp.formatted("two"),
        "RESTORE SNAPSHOT older.one FROM '" + folder + "'",
        "RESTORE SNAPSHOT newer.two FROM '" + folder + "'");

    assertThat(files("segments")).hasSize(2);
    assertThat(sql.rows("SELECT k FROM older.growing")).containsExactly("1");
    assertThat(sql.rows("SELECT k FROM newer.growing")).containsExactlyInAnyOrder("1", "2");
    assertFails(backUp.formatted("two"), "exists");
    assertFails(backUp.formatted("`../up`"), "A backup's name");
    assertFails("RESTORE SNAPSHOT newer.one FROM '" + folder + "'", "already exists");
    assertFails("RESTORE SNAPSHOT newer.three FROM '" + folder + "'", "[one, two]");
  }

  @Test
  void aDamagedOrNewerOneIsRefusedAndRestoresNothing() throws IOException {
    String check = "CHECK SNAPSHOT b FROM '" + folder + "'";
    sql.execute("BACKUP SNAPSHOT d.b TO '" + folder + "' ON (summed, latest)", check);
    Path segment = files("segments").get(0);
    byte[] bytes = Files.readAllBytes(segment);
    bytes[bytes.length / 2] ^= 1;
    Files.write(segment, bytes);

    assertFails(check, segment.getFileName() + " is damaged");
    assertFails("RESTORE SNAPSHOT broken.b FROM '" + folder + "'", "is damaged");
    assertThat(sql.rows("SHOW TABLES FROM broken")).isEmpty();

    Path manifest = files("snapshots").get(0);
    String text = Files.readString(manifest);
    Files.writeString(manifest, text.replace("latest", "lat3st"));
    assertFails(check, "is damaged, or is not the manifest");
    Files.writeString(manifest, text.replace("stele-backup 1", "stele-backup 2"));
    assertFails(check, "format version 2");
  }

  @Test
  void aSegmentThatNoBackupVouchesForIsCheckedAndReplaced() throws IOException {
    sql.execute("BACKUP SNAPSHOT d.broken TO '" + folder + "' ON (latest)");
    Files.delete(files("snapshots").get(0));
    for (Path segment : files("segments")) {
      Files.write(segment, new byte[(int) Files.size(segment)]);
    }
    sql.execute(
        "BACKUP SNAPSHOT d.again TO '" + folder + "' ON (latest)",
        "RESTORE SNAPSHOT mended.again FROM '" + folder + "'");
    assertThat(sql.rows("SELECT * FROM mended.latest ORDER BY k"))
        .isEqualTo(sql.rows("SELECT * FROM d.latest ORDER BY k"));
  }

  @Test
  void aCopyElsewhereReadsItsOwnTablesAndDropsNoPartition() {
    sql.execute(
        "CREATE DATABASE live",
        "CREATE TABLE live.t (day DATE NOT NULL) PARTITION BY RANGE (day) () PROPERTIES ("
            + "'dynamic_partition.time_unit' = 'DAY', 'dynamic_partition.prefix' = 'p',"
            + " 'dynamic_partition.start' = '-2', 'dynamic_partition.end' = '2')",
        "CREATE VIEW live.v AS SELECT count(*) AS n FROM live.t UNION ALL SELECT count(*) FROM internal.live.t",
        "BACKUP SNAPSHOT live.b TO '" + folder + "'",
        "INSERT INTO live.t SELECT days_add(current_date(), 1)",
        "RESTORE SNAPSHOT past.b FROM '" + folder + "' PROPERTIES ('replication_num' = '1')");
    assertThat(sql.rows("SELECT n FROM past.v")).containsExactly("0", "0");
    assertThat(sql.rows("SHOW CREATE TABLE past.t").get(0))
        .contains("'dynamic_partition.enable' = 'false'");
  }

  private List<Path> files(String subfolder) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve(subfolder))) {
      return files.sorted().toList();
    }
  }

  private static void assertFails(String statement, String message) {
    assertThatThrownBy(() -> sql.execute(statement)).hasMessageContaining(message);
  }
}
