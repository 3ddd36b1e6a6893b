package dev.stele.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.stele.client.SteleClient;
import dev.stele.testing.ClusterProcess;
import dev.stele.testing.Launcher;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.images.builder.Transferable;
import org.testcontainers.utility.MountableFile;

/** The built plugin in a real Trino server, against three Stele nodes of which one is killed. */
class PackagedPluginIT {
  private static final Path TARGET =
      Launcher.script().getParent().resolveSibling("trino-plugin/target");
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final int ROWS = 1_000_000;

  @Test
  void ridesOutTheLossOfANode(@TempDir Path home) throws Exception {
    unzip(TARGET.resolve("stele-trino.zip"), home.resolve("plugin"));
    int port = freePort();
    try (ClusterProcess stele = ClusterProcess.start(3)) {
      Files.createDirectories(home.resolve("etc/catalog"));
      Files.writeString(home.resolve("etc/catalog/stele.properties"), catalog(stele));
      Files.writeString(
          home.resolve("etc/config.properties"), config(port) + "node.environment=test\n");
      Path log = home.resolve("log");
      Process trino =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx2g",
                  "-XX:+UseSerialGC",
                  "-XX:TieredStopAtLevel=1",
                  "--add-modules=jdk.incubator.vector",
                  "-Dconfig=etc/config.properties",
                  "-cp",
                  classPathWithoutStele(),
                  TrinoMain.class.getName())
              .directory(home.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      try {
        await()
            .atMost(PATIENCE)
            .until(() -> !trino.isAlive() || Files.readString(log).contains("SERVER STARTED"));
        assertThat(trino.isAlive()).as(Files.readString(log)).isTrue();
        check(port, stele);
      } finally {
        trino.destroyForcibly().waitFor();
      }
    }
  }

  /** The container shares the host's network, since Stele's nodes listen on loopback. */
  @Test
  @EnabledIfSystemProperty(named = "stele.docker", matches = "true")
  void ridesOutTheLossOfANodeInTheOfficialImage() throws Exception {
    assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "There is no Docker");
    int port = freePort();
    try (ClusterProcess stele = ClusterProcess.start(3);
        GenericContainer<?> trino = new GenericContainer<>("trinodb/trino:483")) {
      trino
          .withNetworkMode("host")
          .withCopyToContainer(
              MountableFile.forHostPath(TARGET.resolve("stele-trino")),
              "/usr/lib/trino/plugin/stele-trino")
          .withCopyToContainer(
              Transferable.of(catalog(stele)), "/etc/trino/catalog/stele.properties")
          .withCopyToContainer(Transferable.of(config(port)), "/etc/trino/config.properties")
          .waitingFor(Wait.forLogMessage(".*SERVER STARTED.*", 1).withStartupTimeout(PATIENCE))
          .start();
      check(port, stele);
    }
  }

  /** The node that is killed has pinned the snapshot, and serves a third of the splits. */
  private static void check(int port, ClusterProcess stele) throws SQLException {
    try (SteleClient client = SteleClient.connect(stele.addresses(), "root", "");
        Connection trino =
            DriverManager.getConnection(
                "jdbc:trino://127.0.0.1:" + port + "/stele/shop", "test", null);
        Statement statement = trino.createStatement()) {
      client.execute("CREATE DATABASE shop");
      client.execute(
          "CREATE TABLE shop.sales (id INT, note STRING) DISTRIBUTED BY HASH(id) BUCKETS 3");
      client.execute(
          "INSERT INTO shop.sales SELECT n, concat(repeat('x', 150), n) FROM " + Numbers.of(6));
      usesEachKindOfHandle(statement);
      BitSet seen = new BitSet();
      int count = 0;
      try (ResultSet rows = statement.executeQuery("SELECT id, note FROM sales")) {
        while (rows.next()) {
          if (count++ == 0) {
            client.execute("INSERT INTO shop.sales VALUES (" + ROWS + ", 'after the snapshot')");
            assertThat(rowsScanned(trino)).isBetween(1L, ROWS / 2L);
            stele.node(0).kill();
          }
          seen.set(rows.getInt(1));
          assertThat(rows.getString(2)).endsWith("x" + rows.getInt(1));
        }
      }
      assertThat(List.of(count, seen.cardinality(), seen.length())).containsOnly(ROWS);

      try (ResultSet plan =
          statement.executeQuery(
              "EXPLAIN ANALYZE VERBOSE SELECT * FROM sales WHERE id IN (-1, " + ROWS + ")")) {
        assertThat(plan.next()).isTrue();
        assertThat(plan.getString(1)).contains("tabletsSkipped", "Output: 1 row");
      }
    }
  }

  /** Trino sends them between its nodes as JSON, with classes from the plugin's own loader. */
  private static void usesEachKindOfHandle(Statement trino) throws SQLException {
    assertThat(
            trino.executeUpdate("CREATE TABLE few AS SELECT id FROM sales WHERE id IN (1, 3, 5)"))
        .isEqualTo(3);
    assertThat(trino.executeUpdate("INSERT INTO few VALUES 7")).isEqualTo(1);
    assertThat(trino.executeUpdate("DELETE FROM few WHERE id IN (SELECT 3 FROM few)")).isEqualTo(1);
    assertThat(number(trino, "SELECT sum(s.id) FROM sales s JOIN few f ON s.id = f.id"))
        .isEqualTo(13);
  }

  private static long rowsScanned(Connection trino) throws SQLException {
    try (Statement statement = trino.createStatement()) {
      return number(
          statement,
          "SELECT max(processed_input_rows) FROM system.runtime.tasks WHERE state = 'RUNNING'");
    }
  }

  private static long number(Statement trino, String query) throws SQLException {
    try (ResultSet rows = trino.executeQuery(query)) {
      assertThat(rows.next()).isTrue();
      return rows.getLong(1);
    }
  }

  private static String catalog(ClusterProcess stele) {
    return "connector.name=stele\nstele.url=" + stele.addresses() + "\n";
  }

  /** Small buffers hold the scans back until the client reads on. */
  private static String config(int port) {
    return """
        coordinator=true
        node-scheduler.include-coordinator=true
        node.bind-ip=127.0.0.1
        node.internal-address=127.0.0.1
        http-server.http.port=%d
        discovery.uri=http://127.0.0.1:%d
        sink.max-buffer-size=1MB
        exchange.max-buffer-size=1MB
        """
        .formatted(port, port);
  }

  /** Trino and {@link TrinoMain}, so that all of Stele has to come from the plugin's folder. */
  private static String classPathWithoutStele() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(entry -> Path.of(entry).toAbsolutePath())
        .filter(
            entry -> entry.endsWith("test-classes") || isLibrary(entry.getFileName().toString()))
        .map(Path::toString)
        .collect(Collectors.joining(File.pathSeparator));
  }

  private static boolean isLibrary(String name) {
    return name.endsWith(".jar") && !name.startsWith("stele-");
  }

  private static void unzip(Path zip, Path folder) throws IOException {
    try (ZipInputStream in = new ZipInputStream(Files.newInputStream(zip))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        if (!entry.isDirectory()) {
          Path file = folder.resolve(entry.getName());
          Files.createDirectories(file.getParent());
          Files.copy(in, file);
        }
      }
    }
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
