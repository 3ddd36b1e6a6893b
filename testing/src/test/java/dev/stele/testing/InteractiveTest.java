package dev.stele.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The shell on a terminal that {@code script} makes, and the console in headless Chromium. */
@EnabledIfSystemProperty(named = "stele.clients", matches = "true")
@Timeout(value = 90, unit = TimeUnit.SECONDS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class InteractiveTest {
  private static final String ENDLESS =
      "SELECT sum(a.n * b.n) FROM unnest(sequence(1, 999999)) AS a(n), unnest(sequence(1, 999999)) AS b(n)";

  @TempDir Path folder;

  @Test
  void theShellCompletesCancelsAndRemembers() throws IOException, InterruptedException {
    try (ServerProcess server = ServerProcess.start()) {
      Sql sql = new Sql(server);
      sql.execute(
          "CREATE DATABASE d",
          "CREATE TABLE d.warehouses (k INT)",
          "INSERT INTO d.warehouses VALUES (41)");
      ProcessBuilder command = Launcher.command(List.of("-Duser.home=" + folder), List.of());
      command.command(
          "script",
          "-qefc",
          "stty rows 40 cols 200; exec \"$STELE\" sql --url " + server.address() + "/d",
          "/dev/null");
      command
          .environment()
          .putAll(
              Map.of("STELE", Launcher.script().toString(), "TERM", "xterm", "SHELL", "/bin/sh"));
      Process shell = command.redirectErrorStream(true).start();
      try {
        expect(shell, "stele>");
        type(shell, "SELECT k + 1000 AS sum\rFROM wareh\t;\r");
        expect(shell, "1041", "Done in", "stele>");
        type(shell, ENDLESS + ";\r");
        while (sql.rows("SHOW PROCESSLIST").stream().noneMatch(row -> row.contains("RUNNING"))) {
          assertThat(shell.isAlive()).isTrue();
        }
        type(shell, "\u0003");
        expect(shell, "cancelled", "stele>");
        type(shell, "CREATE USER ann IDENTIFIED BY 'hush';\r");
        expect(shell, "Done in", "stele>");
        type(shell, "quit\r");
        assertThat(shell.waitFor()).isZero();
      } finally {
        shell.destroyForcibly();
      }
      assertThat(Files.readString(folder.resolve(".stele_history")))
          .contains("warehouses")
          .doesNotContain("hush");
    }
  }

  @Test
  void theConsoleShowsTheServerAndKeepsTextAsText() throws IOException, InterruptedException {
    try (ServerProcess server = ServerProcess.start()) {
      Process browser =
          new ProcessBuilder(
                  "node",
                  "src/test/resources/console.cjs",
                  server.http().server().toString(),
                  ENDLESS,
                  "target/console.png")
              .redirectErrorStream(true)
              .start();
      String output = new String(browser.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      assertThat(browser.waitFor()).as(output).isZero();
    }
  }

  private static void type(Process shell, String keys) throws IOException {
    shell.getOutputStream().write(keys.getBytes(StandardCharsets.UTF_8));
    shell.getOutputStream().flush();
  }

  /** Reads until each text has been shown, in order. */
  private static void expect(Process shell, String... texts) throws IOException {
    for (String text : texts) {
      StringBuilder shown = new StringBuilder();
      while (shown.indexOf(text) < 0) {
        int next = shell.getInputStream().read();
        assertThat(next).as("Expected %s after %s", text, shown).isNotNegative();
        shown.append((char) next);
      }
    }
  }
}
