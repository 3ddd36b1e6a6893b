package dev.stele.engine.storage.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.engine.TestEngine;
import dev.stele.engine.memory.MemoryReservation;
import dev.stele.engine.metadata.SegmentRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CompactionTest {
  private static final String ONE_TABLET = " DISTRIBUTED BY HASH(k) BUCKETS 1";
  private static final String SORTED =
      "CREATE TABLE t (k INT, v INT) DUPLICATE KEY(k)" + ONE_TABLET;

  private final Node node = new Node();
  private final TestEngine db = node.db;

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void smallLoadsAreRewrittenAFewTimesAndSettleIntoOneSortedSegment() {
    db.execute(SORTED);
    Set<SegmentRef> written = new HashSet<>();
    for (int load = 0; load < 200; load++) {
      int first = load;
      node.insert("t", 0, 10, row -> (row * 200 + first) + ", 1");
      written.addAll(node.segments("t"));
      db.runBackgroundWork();
      written.addAll(node.segments("t"));
      assertThat(node.segments("t")).hasSizeLessThan(20);
    }
    assertThat(written.stream().mapToLong(SegmentRef::rowCount).sum()).isLessThan(5 * 2000);

    node.settle();
    assertThat(node.segments("t")).hasSize(1);
    assertThat(db.rows("SELECT k FROM t")).isEqualTo(numbers(2000));
    node.assertNothingIsLeftOver();
  }

  @Test
  void aTableWithNoKeyKeepsItsOrderOfArrivalAroundLaterLoads() {
    db.execute(
        "CREATE TABLE t (k INT, v INT)"
            + ONE_TABLET
            + " PROPERTIES ('enable_duplicate_without_keys_by_default' = 'true')");
    for (int load = 0; load < 5; load++) {
      node.insert("t", load * 10, load * 10 + 10, row -> -row + ", " + row);
    }
    node.clock.atNextReading(() -> db.execute("INSERT INTO t VALUES (0, 50)"));
    node.compact("t");
    assertThat(node.segments("t")).extracting(SegmentRef::rowCount).containsExactly(50L, 1L);
    node.compact("t");
    assertThat(db.rows("SELECT v FROM t")).isEqualTo(numbers(51));
  }

  @Test
  void rowsDeletedDuringACompactionStayDeleted() {
    db.execute(SORTED);
    node.insert("t", 0, 5000, row -> 2 * row + ", 0");
    node.insert("t", 0, 5000, row -> (2 * row + 1) + ", 0");
    db.execute("DELETE FROM t WHERE k % 5 = 0");
    node.clock.atNextReading(() -> db.execute("DELETE FROM t WHERE k % 3 = 0"));
    node.compact("t");
    assertThat(node.segments("t")).extracting(SegmentRef::rowCount).containsExactly(8000L);
    assertThat(db.rows("SELECT k FROM t ORDER BY k"))
        .isEqualTo(numbers(10_000).stream().filter(k -> isPrimeTo15(Integer.parseInt(k))).toList());

    node.settle();
    assertThat(node.segments("t")).extracting(SegmentRef::rowCount).containsExactly(5333L);
    db.execute("DELETE FROM t WHERE k >= 0");
    node.settle();
    assertThat(db.segmentFiles()).isEmpty();
  }

  @Test
  void aTombstoneOutlivesCompaction() {
    db.execute(
        "CREATE TABLE t (k INT, q INT) UNIQUE KEY(k)"
            + ONE_TABLET
            + " PROPERTIES ('function_column.sequence_col' = 'q')",
        "INSERT INTO t VALUES (1, 1), (2, 1)",
        "INSERT INTO t (k, q, __DORIS_DELETE_SIGN__) VALUES (1, 5, 1)");
    node.compact("t");
    db.execute("INSERT INTO t VALUES (1, 4)");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("2|1");
  }

  @Test
  void aWriterThatOutrunsCompactionDoesItsWork() {
    db.execute(SORTED);
    for (int load = 0; load < 300; load++) {
      db.execute("INSERT INTO t VALUES (" + load + ", 0)");
      assertThat(node.segments("t")).hasSizeLessThan(130);
    }
    assertThat(db.rows("SELECT k FROM t ORDER BY k")).isEqualTo(numbers(300));
  }

  @Test
  void automaticCompactionCanBeSwitchedOff() {
    db.execute(SORTED + " PROPERTIES ('disable_auto_compaction' = 'true')");
    loadTwice("t");
    node.settle();
    assertThat(node.segments("t")).hasSize(2);
    node.compact("t");
    assertThat(node.segments("t")).hasSize(1);
  }

  @Test
  void buildingAnIndexRewritesOnlyTheSegmentsThatLackIt() {
    db.execute(
        SORTED,
        "INSERT INTO t VALUES (1, 7)",
        "CREATE INDEX i ON t (v) USING INVERTED",
        "INSERT INTO t VALUES (2, 7)");
    List<SegmentRef> before = node.segments("t");
    db.engine().compactor().buildIndexes(Node.name("t"));
    List<SegmentRef> after = node.segments("t");
    assertThat(after).hasSize(2).doesNotContain(before.getFirst()).endsWith(before.getLast());
    db.engine().compactor().buildIndexes(Node.name("t"));
    assertThat(node.segments("t")).isEqualTo(after);
    assertThat(db.rows("SELECT k FROM t WHERE v = 7")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aDamagedSegmentHoldsUpOnlyItsOwnTabletAndIsTriedAgain() throws IOException {
    db.execute("CREATE TABLE t (k INT, v INT) DUPLICATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 2");
    db.execute("INSERT INTO t VALUES (0, 0)");
    Path file = db.segmentFiles().getFirst();
    byte[] sound = Files.readAllBytes(file);
    Files.write(file, new byte[sound.length]);
    loadTwice("t");

    node.settle();
    assertThat(node.segments("t")).hasSize(3 + 1);
    assertThatThrownBy(() -> node.compact("t")).hasMessageContaining("damaged");
    node.assertNothingIsLeftOver();

    Files.write(file, sound);
    node.settle();
    assertThat(node.segments("t")).hasSize(2);
    assertThat(db.rows("SELECT count(*), sum(k) FROM t")).containsExactly("41|780");
  }

  @Test
  void waitsForMemoryRatherThanExceedIt() {
    db.execute(SORTED);
    loadTwice("t");
    try (MemoryReservation all = node.memory.newReservation("A query")) {
      all.resize(node.memory.limit());
      node.settle();
      assertThat(node.segments("t")).hasSize(2);
    }
    node.assertNothingIsLeftOver();
    node.settle();
    assertThat(node.segments("t")).hasSize(1);
  }

  @Test
  void wideRowsMakeSegmentsThatFitTheBudgetAndThenSettle() {
    try (Node small = new Node(6 << 20)) {
      small.db.execute("CREATE TABLE t (k INT, s STRING) DUPLICATE KEY(k)" + ONE_TABLET);
      for (int load = 0; load < 40; load++) {
        small.insert("t", 0, 50, row -> row + ", '" + "x".repeat(2000) + row + "'");
      }
      small.settle();
      List<SegmentRef> settled = small.segments("t");
      assertThat(settled).hasSizeBetween(5, 10);
      small.settle();
      assertThat(small.segments("t")).isEqualTo(settled);
      assertThat(small.db.rows("SELECT count(*), count(DISTINCT s) FROM t"))
          .containsExactly("2000|50");
    }
  }

  @Test
  void oneSegmentTooWideToMergeDoesNotStopTheMergingOfOthers() {
    try (Node small = new Node(16 << 20)) {
      small.db.execute(
          "CREATE TABLE t (k INT, s STRING) DUPLICATE KEY(k)" + ONE_TABLET,
          "INSERT INTO t VALUES (0, 'a')");
      small.insert("t", 0, 4, row -> row + ", '" + "x".repeat(500_000) + row + "'");
      small.settle();
      for (int load = 0; load < 20; load++) {
        small.insert("t", 0, 5, row -> row + ", 'b'");
      }
      small.settle();
      assertThat(small.segments("t"))
          .extracting(SegmentRef::rowCount)
          .containsExactly(1L, 4L, 100L);
    }
  }

  @Test
  void aTruncateDuringACompactionWins() {
    db.execute(SORTED);
    loadTwice("t");
    node.clock.atNextReading(() -> db.execute("TRUNCATE TABLE t", "INSERT INTO t VALUES (9, 9)"));
    node.compact("t");
    assertThat(db.rows("SELECT * FROM t")).containsExactly("9|9");
    node.assertNothingIsLeftOver();
  }

  @Test
  void theOutputOfACompactionInDoubtIsKept() {
    db.execute(SORTED);
    loadTwice("t");
    db.log().loseNextReply();
    assertThatThrownBy(() -> node.compact("t")).hasMessageContaining("failed after writing");
    db.restart(node.clock);
    assertThat(node.segments("t")).hasSize(1);
    assertThat(db.rows("SELECT k FROM t")).isEqualTo(numbers(40));
    node.assertNothingIsLeftOver();
  }

  @Test
  void closingStopsACompaction() {
    db.execute(SORTED);
    loadTwice("t");
    CompletableFuture<Void> closed = new CompletableFuture<>();
    Thread closer =
        new Thread(
            () -> {
              db.engine().close();
              closed.complete(null);
            });
    node.clock.atNextReading(
        () -> {
          closer.start();
          while (closer.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
          }
        });
    assertThatThrownBy(() -> node.compact("t")).hasMessageContaining("closing");
    closed.join();
    assertThat(db.segmentFiles()).hasSize(2);
    db.restart(node.clock);
    assertThat(db.rows("SELECT k FROM t ORDER BY k")).isEqualTo(numbers(40));
  }

  private void loadTwice(String table) {
    node.insert(table, 0, 20, row -> row + ", 0");
    node.insert(table, 20, 40, row -> row + ", 0");
  }

  private static boolean isPrimeTo15(int k) {
    return k % 3 != 0 && k % 5 != 0;
  }

  private static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }
}
