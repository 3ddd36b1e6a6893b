package dev.stele.benchmarks;

import dev.stele.testing.ClusterProcess;
import dev.stele.testing.ServerProcess;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The server processes of one cluster, each with both roles. */
final class Nodes implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /** The share of a core below which a server is doing no more than its heartbeats. */
  private static final double IDLE_SHARE = 0.06;

  private final List<ServerProcess> servers;
  private final Runnable closer;

  private Nodes(List<ServerProcess> servers, Runnable closer) {
    this.servers = servers;
    this.closer = closer;
  }

  static Nodes of(ServerProcess server) {
    return new Nodes(List.of(server), server::close);
  }

  static Nodes of(ClusterProcess cluster) {
    return new Nodes(cluster.nodes(), cluster::close);
  }

  List<ServerProcess> servers() {
    return servers;
  }

  /** A URL with every node's address, this one's first. */
  String jdbcUrl(ServerProcess first) {
    return Stream.concat(Stream.of(first), servers.stream())
        .distinct()
        .map(ServerProcess::address)
        .collect(Collectors.joining(",", "jdbc:stele://", ""));
  }

  /** The processor time that all the servers have used since they started. */
  double cpuMillis() {
    return servers.stream()
        .map(server -> ProcessHandle.of(server.pid()).orElseThrow())
        .mapToLong(process -> process.info().totalCpuDuration().orElseThrow().toMillis())
        .sum();
  }

  /** The share of one core that the servers use together, over this time from now. */
  double cpuShare(Duration time) {
    double before = cpuMillis();
    long start = System.nanoTime();
    pause(time);
    return (cpuMillis() - before) / Timings.millisSince(start);
  }

  /** Waits, for half a minute at most, until the servers have finished their background work. */
  void awaitIdle() {
    int seconds = 0;
    while (seconds < 30 && cpuShare(Duration.ofSeconds(1)) > IDLE_SHARE * servers.size()) {
      seconds++;
    }
  }

  /** Waits until every replica of a table is alive, is where it belongs, and lacks nothing. */
  static void awaitReplicas(Stele stele, String table) throws SQLException {
    long start = System.nanoTime();
    while (true) {
      Answer replicas = stele.query("SHOW TABLETS FROM " + table);
      if (replicas.column("State").stream().allMatch("NORMAL"::equals)
          && replicas.column("Alive").stream().allMatch("true"::equals)) {
        return;
      }
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException("The replicas did not converge: " + replicas.rows());
      }
      pause(POLL);
    }
  }

  static void pause(Duration time) {
    try {
      Thread.sleep(time);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("The benchmark was interrupted", e);
    }
  }

  /** Shuts each server down in order, so that a profiler writes its file, and shows warnings. */
  @Override
  public void close() {
    try {
      servers.forEach(server -> server.warnings().forEach(System.err::println));
      servers.forEach(ServerProcess::stop);
    } finally {
      closer.run();
    }
  }
}
