package dev.stele.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.engine.DataFolders;
import dev.stele.engine.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalEngineTest {
  @TempDir Path folder;

  @Test
  void refusesALogThatHasLostItsNewestFileUntilToldToGiveItUp() throws IOException {
    run("CREATE DATABASE d", "CREATE TABLE d.t (k INT)");
    run("INSERT INTO d.t VALUES (1)");
    Files.delete(files("log_inprogress").getFirst());

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(this::run).hasMessageContaining("the end of its log is missing");
      assertThat(files(".seg")).hasSize(1);
    }
    Files.delete(folder.resolve("last-commit"));
    run("SHOW CREATE TABLE d.t");
    assertThat(files(".seg")).isEmpty();
  }

  private void run(String... statements) {
    try (Engine engine = LocalEngine.open(DataFolders.of(folder), "")) {
      for (String statement : statements) {
        engine.login(LocalEngine.ROOT_USER, "").execute(statement).close();
      }
    }
  }

  private List<Path> files(String part) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.filter(path -> path.getFileName().toString().contains(part)).toList();
    }
  }
}
