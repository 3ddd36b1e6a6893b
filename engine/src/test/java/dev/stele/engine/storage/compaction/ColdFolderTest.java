package dev.stele.engine.storage.compaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.engine.TestEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ColdFolderTest {
  private final Node node = new Node();
  private final TestEngine db = node.db;

  @TempDir Path cold;

  @BeforeEach
  void create() {
    restartWith(cold);
    db.execute(
        """
        CREATE TABLE t (k INT) DUPLICATE KEY(k) DISTRIBUTED BY HASH(k) BUCKETS 2
        PROPERTIES ('storage_medium' = 'SSD', 'storage_cooldown_time' = '2030-01-02 00:00:00')\
        """);
    node.insert("t", 0, 100, Integer::toString);
  }

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void dataMovesAtItsCooldownAndLaterLoadsFollowIt() throws IOException {
    node.settle();
    assertThat(coldFiles()).isEmpty();
    coolDown();
    assertThat(coldFiles()).hasSize(1);
    assertThat(db.segmentFiles()).isEmpty();

    node.insert("t", 100, 200, Integer::toString);
    node.settle();
    assertThat(coldFiles()).hasSize(1);
    assertThat(db.segmentFiles()).isEmpty();
    restartWith(cold);
    assertThat(db.rows("SELECT count(*), sum(k) FROM t")).containsExactly("200|19900");
  }

  @Test
  void onlyATableDeclaredHddMovesAtOnce() throws IOException {
    db.execute(
        "CREATE TABLE plain (k INT)",
        "CREATE TABLE slow (k INT) PROPERTIES ('storage_medium' = 'HDD')",
        "INSERT INTO plain VALUES (1)",
        "INSERT INTO slow VALUES (1)");
    db.runBackgroundWork();
    assertThat(coldFiles()).hasSize(1);
    assertThat(db.segmentFiles()).hasSize(2);
  }

  @Test
  void nothingMovesWithoutAColdFolder() {
    restartWith(null);
    List<Path> files = db.segmentFiles();
    coolDown();
    assertThat(db.segmentFiles()).isEqualTo(files);
  }

  @Test
  void aStartWithoutTheFolderThatHoldsDataIsRefused(@TempDir Path other) {
    coolDown();
    assertThatThrownBy(() -> restartWith(null)).hasMessageContaining("none was given");
    assertThatThrownBy(() -> restartWith(other)).hasMessageContaining("is not in " + other);
    restartWith(cold);
    assertThat(db.rows("SELECT sum(k) FROM t")).containsExactly("4950");
  }

  @Test
  void aCrashBeforeAMoveHasRemovedItsSourceLeavesOneCopy() throws IOException {
    node.settle();
    Path source = db.segmentFiles().getFirst();
    byte[] bytes = Files.readAllBytes(source);
    coolDown();
    Files.write(source, bytes);

    restartWith(cold);
    node.settle();
    assertThat(coldFiles()).hasSize(1);
    restartWith(cold);
    assertThat(db.segmentFiles()).isEmpty();
    assertThat(db.rows("SELECT sum(k) FROM t")).containsExactly("4950");
  }

  @Test
  void anotherNodeOnTheSameColdFolderLeavesOurFilesAlone() throws IOException {
    coolDown();
    try (TestEngine other = new TestEngine()) {
      other.setColdFolder(cold);
      other.restart(node.clock);
    }
    assertThat(coldFiles()).hasSize(1);
  }

  private void coolDown() {
    node.clock.advance(Duration.ofDays(2));
    db.runBackgroundWork();
  }

  private void restartWith(Path folder) {
    db.setColdFolder(folder);
    db.restart(node.clock);
  }

  private List<Path> coldFiles() throws IOException {
    try (Stream<Path> files = Files.walk(cold)) {
      return files.filter(file -> file.toString().endsWith(".seg")).toList();
    }
  }
}
