package dev.stele.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import dev.stele.engine.memory.MemoryBudget;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineTest {
  @Test
  void recoversFromACheckpointAndTheLogAfterIt() throws IOException {
    try (TestEngine db = new TestEngine()) {
      db.execute(
          """
          CREATE TABLE t (k LARGEINT, d DOUBLE DEFAULT 'NaN', at DATETIME DEFAULT CURRENT_TIMESTAMP)
          PARTITION BY RANGE(k) (
            PARTITION low VALUES LESS THAN (100000000000000000000000),
            PARTITION high VALUES LESS THAN MAXVALUE)\
          """,
          "INSERT INTO t WITH LABEL early (k) VALUES (1)");
      db.log().checkpoint();
      db.execute("INSERT INTO t WITH LABEL late (k) VALUES (2)", "CREATE TABLE u (a INT)");
      List<String> definition = db.rows("SHOW CREATE TABLE t");
      List<String> tablets = db.rows("SHOW TABLETS FROM u");

      db.restart(Clock.systemUTC());

      assertThat(db.rows("SELECT k, d FROM t ORDER BY k")).containsExactly("1|NaN", "2|NaN");
      assertThat(db.rows("SHOW CREATE TABLE t")).isEqualTo(definition);
      assertThat(db.rows("SHOW TABLETS FROM u")).isEqualTo(tablets);
      for (String label : List.of("early", "late")) {
        assertThat(db.failure("INSERT INTO t WITH LABEL " + label + " (k) VALUES (3)").code())
            .isEqualTo(ErrorCode.LABEL_EXISTS);
      }
    }
  }

  @Test
  void removesTheFilesOfADroppedTableByTheNextStart() {
    try (TestEngine db = new TestEngine()) {
      db.execute("CREATE TABLE t (a INT)", "INSERT INTO t VALUES (1)");
      assertThat(db.segmentFiles()).isNotEmpty();
      db.execute("DROP TABLE t FORCE");
      db.restart(Clock.systemUTC());
      assertThat(db.segmentFiles()).isEmpty();
    }
  }

  @Test
  void refusesDataFilesWithoutMetadataEveryTime() {
    try (TestEngine db = new TestEngine()) {
      db.execute("CREATE TABLE t (a INT)", "INSERT INTO t VALUES (1)");
      db.engine().close();
      MemoryLog empty = new MemoryLog();
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(() -> open(db.folder(), empty, ""))
            .hasMessageContaining("metadata is missing");
      }
      db.restart(Clock.systemUTC());
      assertThat(db.rows("SELECT a FROM t")).containsExactly("1");
    }
  }

  @Test
  void refusesAFolderThatIsInUse(@TempDir Path folder) {
    MemoryLog log = new MemoryLog();
    try (Engine _ = open(folder, log, "")) {
      assertThatThrownBy(() -> open(folder.resolve("."), new MemoryLog(), ""))
          .hasMessageContaining("in use by another Stele");
    }
    open(folder, log, "").close();
  }

  @Test
  void checksTheUserAndThePassword(@TempDir Path folder) {
    MemoryLog log = new MemoryLog();
    try (Engine engine = open(folder, log, "")) {
      assertThat(engine.login("root", "").user()).isEqualTo("root");
      assertRefused(engine, "root", "x");
      assertRefused(engine, "admin", "");
    }
    try (Engine engine = open(folder, log, "sésame")) {
      assertThat(engine.login("root", "sésame").user()).isEqualTo("root");
      assertRefused(engine, "root", "");
      assertRefused(engine, "admin", "sésame");
    }
  }

  private static void assertRefused(Engine engine, String user, String password) {
    assertThatThrownBy(() -> engine.login(user, password))
        .isInstanceOfSatisfying(
            SteleException.class,
            e -> assertThat(e.code()).isEqualTo(ErrorCode.AUTHENTICATION_FAILED));
  }

  private static Engine open(Path folder, MemoryLog log, String password) {
    return new Engine(
        DataFolders.of(folder),
        NodeParts.embedded(log, Clock.systemUTC()),
        new MemoryBudget(64 << 20),
        1,
        password);
  }
}
