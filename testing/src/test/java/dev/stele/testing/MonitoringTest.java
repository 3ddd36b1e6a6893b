package dev.stele.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitoringTest {
  @TempDir static Path folder;

  private static ServerProcess server;
  private static Sql sql;

  @BeforeAll
  static void start() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("stele.conf"), "memory = 400m\nlog-dir = " + folder.resolve("logs"));
    server =
        ServerProcess.start(
            folder.resolve("data"),
            Launcher.QUICK_START,
            List.of("--config=" + config, "--host", "127.0.0.1"));
    sql = new Sql(server);
    sql.execute(
        "CREATE DATABASE d",
        "CREATE TABLE d.t (k INT) DISTRIBUTED BY HASH (k) BUCKETS 3",
        "INSERT INTO d.t VALUES (1), (2)");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void metricsCountTheDataAndTheFailures() {
    Map<String, Double> before = metrics();
    assertThatThrownBy(() -> sql.rows("SELECT missing FROM d.t")).hasMessageContaining("missing");
    sql.execute("INSERT INTO d.t VALUES (3)");

    assertThat(metrics())
        .containsEntry("stele_rows", before.get("stele_rows") + 1)
        .containsEntry(
            "stele_statement_failures_total", before.get("stele_statement_failures_total") + 1)
        .containsEntry("stele_replicas{state=\"normal\"}", 3.0)
        .containsEntry("stele_nodes_alive", 1.0);
    assertThat(before.get("stele_heap_limit_bytes")).isBetween(300e6, 420e6);
    assertThat(before.get("stele_statement_seconds_bucket{le=\"+Inf\"}"))
        .isPositive()
        .isEqualTo(before.get("stele_statement_seconds_count"));
    HttpApi http = server.http();
    assertThat(http.send(HttpRequest.newBuilder(http.server().resolve("/metrics"))).statusCode())
        .isEqualTo(401);
  }

  @Test
  void slowStatementsAreLoggedWithoutSecrets() throws IOException {
    sql.execute("SET slow_query_millis = 0", "CREATE USER ann IDENTIFIED BY 'hush'");
    sql.execute("SET slow_query_millis = 999999", "CREATE ROLE quick");

    assertThat(Files.readString(folder.resolve("data/log/slow-0.log")))
        .contains("CREATE USER ann", "\"user\":\"root\"")
        .doesNotContain("hush", "ROLE quick");
    assertThat(folder.resolve("logs/server-0.log")).exists();
  }

  @Test
  void theConsoleRunsOnlyItsOwnScripts() {
    HttpResponse<String> page =
        server.http().send(HttpRequest.newBuilder(server.http().server().resolve("/")));
    assertThat(page.body()).contains("console.js");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'self'", "frame-ancestors 'none'");
  }

  private static Map<String, Double> metrics() {
    return server
        .http()
        .send(server.http().request("/metrics"))
        .body()
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> line.split(" ", 2))
        .collect(Collectors.toMap(parts -> parts[0], parts -> Double.valueOf(parts[1])));
  }
}
