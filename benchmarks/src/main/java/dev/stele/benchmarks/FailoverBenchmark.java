package dev.stele.benchmarks;

import dev.stele.benchmarks.Probe.Outage;
import dev.stele.testing.Folders;
import dev.stele.testing.ServerProcess;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "failover",
    description = "Times the gaps in JDBC writes and reads when one of three nodes fails.",
    sortOptions = false)
final class FailoverBenchmark implements Callable<Integer> {
  private static final int NODES = 3;
  private static final String TABLE = "ticks";
  private static final int ANSWERS = 20;
  private static final int WARM_UP_ANSWERS = 100;

  /** Long enough for every timeout that a failure sets off to have run out. */
  private static final Duration WATCH = Duration.ofSeconds(6);

  @Mixin BenchmarkOptions options = new BenchmarkOptions();

  /** The rows 1 to this have been acknowledged. */
  private final AtomicLong written = new AtomicLong();

  /** The most rows that the reader has seen. */
  private final AtomicLong seen = new AtomicLong();

  /** Whether the writer's last INSERT failed, and so may have committed. */
  private volatile boolean inDoubt;

  private enum Fault {
    KILL_LEADER("kill -9 the leader", true, false),
    KILL_FOLLOWER("kill -9 a follower", false, false),
    PAUSE_LEADER("Pause the leader", true, true),
    PAUSE_FOLLOWER("Pause a follower", false, true);

    final String title;
    final boolean leader;
    final boolean pause;

    Fault(String title, boolean leader, boolean pause) {
      this.title = title;
      this.leader = leader;
      this.pause = pause;
    }
  }

  /** What the clients saw while the node was away, and either of them while it came back. */
  private record Round(Outage writes, Outage reads, Outage comeback) {
    Round and(Round other) {
      return new Round(
          writes.and(other.writes), reads.and(other.reads), comeback.and(other.comeback));
    }

    List<String> cells(String name) {
      return List.of(
          name,
          "%.2f".formatted(writes.longestMillis() / 1e3),
          "%.2f".formatted(reads.longestMillis() / 1e3),
          "%.2f".formatted(comeback.longestMillis() / 1e3),
          "5",
          Integer.toString(writes.and(reads).and(comeback).errors()));
    }
  }

  @Override
  public Integer call() throws SQLException {
    options.check();
    Path folder = options.folder("failover");
    Folders.delete(folder);
    Report report = new Report(List.of("", "Writes", "Reads", "On return", "Limit", "Errors"));
    try (Stele stele = Stele.connect(options.startNodes(folder, NODES))) {
      stele.execute("CREATE TABLE ticks (id BIGINT) DISTRIBUTED BY HASH(id) BUCKETS 6");
      for (Fault fault : Fault.values()) {
        List<Round> rounds = new ArrayList<>();
        for (int run = 1; run <= options.runs; run++) {
          rounds.add(round(stele, fault));
          System.err.println(String.join("  ", rounds.getLast().cells(fault.title + " " + run)));
        }
        report.add(rounds.stream().reduce(Round::and).orElseThrow().cells(fault.title));
      }
      try (Statement statement = stele.connection().createStatement()) {
        write(statement);
        read(statement);
      }
    }
    System.out.printf(
        "The longest gap between answers, in seconds, over %d rounds of each fault: %d nodes on %d"
            + " cores. Both clients begin on the node that fails.%n%n",
        options.runs, NODES, Runtime.getRuntime().availableProcessors());
    report.print();
    System.out.printf(
        "%nEach read had every acknowledged row exactly once. There were %d.%n", written.get());
    Folders.delete(folder);
    return 0;
  }

  private Round round(Stele stele, Fault fault) throws SQLException {
    ServerProcess victim = choose(stele, fault.leader);
    try (Probe writer = new Probe(stele.connectTo(victim), this::write);
        Probe reader = new Probe(stele.connectTo(victim), this::read)) {
      var _ = writer.afterAnswers(WARM_UP_ANSWERS).and(reader.afterAnswers(1));
      if (fault.pause) {
        victim.pause();
      } else {
        victim.kill();
      }
      Nodes.pause(WATCH);
      Outage writes = writer.afterAnswers(ANSWERS);
      Outage reads = reader.afterAnswers(ANSWERS);
      if (fault.pause) {
        victim.resume();
      } else {
        victim.restart();
      }
      Nodes.awaitReplicas(stele, TABLE);
      return new Round(writes, reads, writer.afterAnswers(ANSWERS).and(reader.afterAnswers(1)));
    }
  }

  private static ServerProcess choose(Stele stele, boolean leader) throws SQLException {
    Answer frontends = stele.query("SHOW FRONTENDS");
    int row = frontends.column("IsMaster").indexOf(Boolean.toString(leader));
    int port = Integer.parseInt(frontends.column("ArrowFlightSqlPort").get(row));
    return stele.nodes().servers().stream()
        .filter(server -> server.flightPort() == port)
        .findAny()
        .orElseThrow();
  }

  /** After an error it looks for the row, and else sends it again under the same label. */
  private void write(Statement statement) throws SQLException {
    long id = written.get() + 1;
    if (inDoubt && count(statement) == id) {
      written.set(id++);
    }
    inDoubt = true;
    statement.executeUpdate("INSERT INTO ticks WITH LABEL tick_%1$d VALUES (%1$d)".formatted(id));
    inDoubt = false;
    written.set(id);
  }

  private void read(Statement statement) throws SQLException {
    long least = Math.max(written.get(), seen.get());
    long rows = count(statement);
    if (rows < least) {
      throw new IllegalStateException("A read found " + rows + " rows after there were " + least);
    }
    seen.set(rows);
  }

  /** How many rows there are. Fails unless they are the numbers from 1 up, each once. */
  private static long count(Statement statement) throws SQLException {
    String sql = "SELECT count(*), count(DISTINCT id), max(id) FROM ticks";
    try (ResultSet row = statement.executeQuery(sql)) {
      if (!row.next() || row.getLong(1) != row.getLong(2) || row.getLong(1) != row.getLong(3)) {
        throw new IllegalStateException("A row was lost or stored twice");
      }
      return row.getLong(1);
    }
  }
}
