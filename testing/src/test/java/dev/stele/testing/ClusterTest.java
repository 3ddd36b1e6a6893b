package dev.stele.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.stele.api.error.ErrorCode;
import dev.stele.api.error.SteleException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real servers form a cluster, lose members, and refuse those that do not belong. */
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClusterTest {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @TempDir Path folder;
  private final List<String> written = new ArrayList<>();

  @Test
  void outlivesItsLeaderAndReplacesAWipedFrontend() {
    try (ClusterProcess cluster = ClusterProcess.start(3)) {
      new Sql(cluster.node(1))
          .execute(
              "CREATE DATABASE d", "CREATE TABLE d.t (k INT) DISTRIBUTED BY HASH(k) BUCKETS 2");
      cluster.nodes().forEach(this::write);
      cluster.nodes().forEach(this::assertHasEverything);

      ServerProcess killed = leader(cluster, cluster.node(0));
      ServerProcess other = cluster.node((cluster.nodes().indexOf(killed) + 1) % 3);
      killed.kill();
      write(other);
      killed.restart();
      assertHasEverything(killed);

      ServerProcess paused = leader(cluster, other);
      ServerProcess awake = cluster.node((cluster.nodes().indexOf(paused) + 1) % 3);
      paused.pause();
      write(awake);
      paused.resume();
      assertHasEverything(paused);

      ServerProcess wiped = cluster.node(2);
      wiped.kill();
      Folders.delete(wiped.dataFolder());
      String drop = "ALTER SYSTEM DROP FRONTEND '" + wiped.address() + "'";
      // It is refused until the node has missed a heartbeat.
      await()
          .atMost(PATIENCE)
          .ignoreExceptionsInstanceOf(SteleException.class)
          .untilAsserted(() -> new Sql(cluster.node(0)).execute(drop));
      wiped.restart();
      assertThat(frontends(wiped))
          .extracting(row -> row.split("\\|", 2)[0])
          .containsExactly("1", "2", "4");

      // Only with the new frontend's vote is there still a majority.
      cluster.node(0).kill();
      new Sql(wiped).execute("CREATE DATABASE later");
      assertHasEverything(wiped);

      cluster.node(1).kill();
      until(() -> !wiped.http().isHealthy());
      assertThat(cluster.nodes()).noneMatch(node -> node.log().contains(cluster.secret()));
    }
  }

  @Test
  void membersRestartTogetherOnOtherPortsAndARemovedOneExits() {
    try (ClusterProcess cluster = ClusterProcess.start(1)) {
      ServerProcess first = cluster.node(0);
      new Sql(first).execute("CREATE DATABASE d");
      ServerProcess backend = cluster.add("--roles", "backend");
      assertThat(frontends(backend)).hasSize(1);
      assertRefused(folder, first.address(), "guess", "different values of STELE_CLUSTER_SECRET");

      cluster.nodes().forEach(ServerProcess::kill);
      assertRefused(first.dataFolder(), null, "", "needs their secret");
      assertThat(embedded(first.dataFolder())).contains("cannot be opened with --data");

      first.relaunchElsewhere(List.of());
      backend.relaunchElsewhere(List.of("--join", first.address()));
      cluster.nodes().forEach(ServerProcess::awaitHealth);
      assertThat(new Sql(backend).rows("SHOW DATABASES")).contains("d");

      new Sql(first).execute("ALTER SYSTEM DECOMMISSION BACKEND '" + backend.address() + "'");
      until(() -> !backend.isRunning());
      assertThat(backend.log()).contains("Node 2 has been removed from the cluster");
    }
  }

  @Test
  void aSingleNodeTakesNoJoinsAndJoinsNoOtherUntilItIsGrown() {
    List<String> small = List.of("--memory", "512m");
    try (ServerProcess single =
        ServerProcess.start(folder.resolve("node1"), Launcher.QUICK_START, small)) {
      new Sql(single).execute("CREATE DATABASE d", "CREATE TABLE d.t (k INT)");
      write(single);
      assertRefused(folder.resolve("node2"), single.address(), "secret", "accepts no joins");
    }
    try (ClusterProcess cluster = ClusterProcess.start(2, folder, Launcher.QUICK_START, small)) {
      assertHasEverything(cluster.node(1));

      Path own = folder.resolve("own");
      assertThat(embedded(own)).doesNotContain("Error");
      assertRefused(own, cluster.node(0).address(), cluster.secret(), "a database of its own");
    }
  }

  /** Repeats under one label, as a busy machine can make a node look dead for a moment. */
  private void write(ServerProcess node) {
    String key = Integer.toString(written.size());
    until(
        () -> {
          try {
            new Sql(node).execute("INSERT INTO d.t WITH LABEL l" + key + " VALUES (" + key + ")");
            return true;
          } catch (SteleException e) {
            if (e.code() == ErrorCode.LABEL_EXISTS) {
              return true;
            }
            throw e;
          }
        });
    written.add(key);
  }

  private void assertHasEverything(ServerProcess node) {
    List<String> rows =
        await()
            .atMost(PATIENCE)
            .pollDelay(Duration.ZERO)
            .ignoreExceptionsMatching(ClusterTest::isTransient)
            .until(() -> new Sql(node).rows("SELECT k FROM d.t ORDER BY k"), any -> true);
    assertThat(rows).isEqualTo(written);
  }

  private static ServerProcess leader(ClusterProcess cluster, ServerProcess asked) {
    String row =
        await()
            .atMost(PATIENCE)
            .until(
                () -> frontends(asked).stream().filter(r -> r.contains("FOLLOWER|true")).findAny(),
                found -> found.isPresent())
            .orElseThrow();
    return cluster.node(Integer.parseInt(row.substring(0, row.indexOf('|'))) - 1);
  }

  private static List<String> frontends(ServerProcess asked) {
    return new Sql(asked).rows("SHOW FRONTENDS");
  }

  private static void assertRefused(Path data, String join, String secret, String why) {
    List<String> options = join == null ? List.of() : List.of("--join", join);
    Map<String, String> environment = Map.of(ClusterProcess.SECRET_VARIABLE, secret);
    assertThatThrownBy(
            () -> ServerProcess.start(data, Launcher.QUICK_START, options, environment).close())
        .hasMessageContaining(why);
  }

  private static String embedded(Path data) {
    List<String> arguments = List.of("sql", "--data", data.toString(), "-e", "CREATE DATABASE e");
    try {
      Process process =
          Launcher.command(Launcher.QUICK_START, arguments).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      process.onExit().join();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void until(Callable<Boolean> condition) {
    await()
        .atMost(PATIENCE)
        .pollDelay(Duration.ZERO)
        .ignoreExceptionsMatching(ClusterTest::isTransient)
        .until(condition);
  }

  private static boolean isTransient(Throwable failure) {
    return failure instanceof SteleException known
        && (known.code() == ErrorCode.UNAVAILABLE || known.code() == ErrorCode.OUTCOME_UNKNOWN);
  }
}
