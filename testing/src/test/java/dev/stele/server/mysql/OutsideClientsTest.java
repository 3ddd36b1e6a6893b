package dev.stele.server.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.client.Clients;
import dev.stele.client.SteleClient;
import dev.stele.testing.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Clients that Maven cannot supply. They must be on the PATH: {@code mariadb}, {@code node} with
 * mysql2 on its NODE_PATH, and {@code python3} with SQLAlchemy, PyMySQL, cryptography and pyarrow.
 */
@EnabledIfSystemProperty(named = "stele.clients", matches = "true")
class OutsideClientsTest {
  private static final Path SCRIPTS = Path.of("src/test/resources/clients");

  private static ServerProcess server;
  private static String port;

  @BeforeAll
  static void start() {
    server = ServerProcess.start();
    port = Integer.toString(server.mySqlPort());
    try (SteleClient client = SteleClient.connect(server.address(), "root", "")) {
      client.execute("CREATE DATABASE outside");
      client.execute(
          "CREATE TABLE outside.t (k INT NOT NULL, name VARCHAR(9), price DECIMAL(9,2), seen DATETIME, note STRING)"
              + " UNIQUE KEY(k)");
      client.execute("INSERT INTO outside.t VALUES (1, 'é', 1.5, '2027-01-31 18:00:00', NULL)");
      client.execute("CREATE USER ann IDENTIFIED BY 'pw'");
      client.execute("GRANT ALL ON outside.* TO ann");
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void mariadbCommandLine() throws IOException {
    String sql = "USE outside; SHOW TABLES; SELECT * FROM t WHERE k = 1";
    assertThat(
            run(
                "mariadb",
                "--no-defaults",
                "-h",
                ServerProcess.HOST,
                "-P",
                port,
                "-uann",
                "-ppw",
                "-Ne",
                sql))
        .endsWith("t\n1\té\t1.50\t2027-01-31 18:00:00\tNULL\n");
  }

  @Test
  void mysql2() throws IOException {
    assertThat(run("node", SCRIPTS.resolve("query.js").toString(), port))
        .isEqualTo(
            "[{\"k\":1,\"name\":\"é\",\"price\":\"1.50\",\"seen\":\"2027-01-31 18:00:00\",\"note\":null}]\n"
                .repeat(2));
  }

  @Test
  void sqlAlchemy() throws IOException {
    assertThat(run("python3", SCRIPTS.resolve("reflect.py").toString(), port))
        .contains("['information_schema', 'outside'] ['t'] False")
        .contains(
            "('k', 'INTEGER', False), ('name', 'VARCHAR(9)', True), ('price', 'DECIMAL(9, 2)', True)")
        .contains(
            "(1, 'é', Decimal('1.50'), datetime.datetime(2027, 1, 31, 18, 0), None), (2, 'b',");
  }

  @Test
  void pyarrow() throws IOException {
    try (SteleClient client = SteleClient.connect(server.address() + "/outside", "root", "")) {
      Clients.createNumbers(client, "numbers", 1000);
      String flightPort = Integer.toString(server.flightPort());
      assertThat(run("python3", SCRIPTS.resolve("tablets.py").toString(), flightPort))
          .isEqualTo("4 True\n");
      client.execute("DROP TABLE numbers");
    }
  }

  private static String run(String... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("LC_ALL", "C.UTF-8");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
    return output;
  }
}
