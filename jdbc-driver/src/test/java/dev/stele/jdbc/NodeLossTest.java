package dev.stele.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.api.expression.Literal;
import dev.stele.api.table.TableName;
import dev.stele.api.type.DataType;
import dev.stele.client.Endpoint;
import dev.stele.client.Rows;
import dev.stele.client.SteleClient;
import dev.stele.client.arrow.Column;
import dev.stele.client.arrow.RowBatch;
import dev.stele.testing.ClusterProcess;
import dev.stele.testing.ServerProcess;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Kills the node that a writer, a reader and a scan all use, in a cluster of real processes. */
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NodeLossTest {
  private static final int ROWS = 150_000;
  private static final int WRITES_ON_EACH_SIDE = 10;

  /** Each tablet gives far more than the sockets and windows between a server and a reader hold. */
  private static final String SCAN = "SELECT n, now(6), repeat('x', 600) FROM numbers";

  private final ClusterProcess cluster = ClusterProcess.start(3);
  private final String url = cluster.jdbcUrl() + "/d";
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger acknowledged = new AtomicInteger();
  private final Semaphore progress = new Semaphore(0);
  private final AtomicBoolean stop = new AtomicBoolean();
  private final List<Long> scanned = new ArrayList<>();
  private final Set<Long> scanTimes = new HashSet<>();

  @AfterEach
  void stopAll() {
    stop.set(true);
    threads.shutdownNow();
    cluster.close();
  }

  @Test
  void aWriterAReaderAndAScanGoOnWithNothingLostOrRepeated() throws Exception {
    try (SteleClient client = SteleClient.connect(cluster.addresses(), "root", "")) {
      createTables(client);
      List<Endpoint> endpoints = client.endpoints(SCAN, List.of());
      assertThat(endpoints).allSatisfy(endpoint -> assertThat(endpoint.locations()).hasSize(3));
      assertThat(endpoints.stream().map(endpoint -> endpoint.locations().get(0)))
          .containsExactlyInAnyOrder(cluster.addresses().split(","));
      client.execute("TRUNCATE TABLE numbers FORCE");

      Future<?> writer = threads.submit(this::write);
      Future<?> reader = threads.submit(this::read);
      awaitWrites(writer);
      // The first address has every session, has planned the scan, and at first leads the cluster.
      ServerProcess victim = cluster.node(0);
      Endpoint broken =
          endpoints.stream()
              .filter(endpoint -> endpoint.locations().get(0).equals(victim.address()))
              .findAny()
              .orElseThrow();
      scan(client, broken, victim::kill);
      awaitWrites(writer);
      stop.set(true);
      writer.get();
      reader.get();

      client.renew(broken);
      endpoints.stream().filter(e -> !e.equals(broken)).forEach(e -> scan(client, e, () -> {}));
      assertThat(scanned.stream().sorted().toList())
          .isEqualTo(LongStream.range(0, ROWS).boxed().toList());
      assertThat(scanTimes).hasSize(1);
      client.release(broken);
      for (Endpoint endpoint : endpoints) {
        assertThatThrownBy(() -> client.read(endpoint).next()).hasMessageContaining("released");
      }
    }
    try (Connection connection = DriverManager.getConnection(url)) {
      assertThat(countWrites(connection)).isEqualTo(acknowledged.get());
    }
  }

  private static void createTables(SteleClient client) {
    client.execute("CREATE DATABASE d");
    client.use("d");
    client.execute("CREATE TABLE numbers (n BIGINT) DISTRIBUTED BY HASH(n) BUCKETS 3");
    client.execute("CREATE TABLE writes (n INT) DISTRIBUTED BY HASH(n) BUCKETS 3");
    client.load(
        TableName.internal("d", "numbers"),
        null,
        List.of(new Column("n", DataType.BIGINT, false)),
        load -> LongStream.range(0, ROWS).forEach(n -> load.appendRow(List.of(Literal.of(n)))));
  }

  private void scan(SteleClient client, Endpoint endpoint, Runnable afterFirstBatch) {
    try (Rows rows = client.read(endpoint)) {
      RowBatch batch = rows.next();
      afterFirstBatch.run();
      for (; batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.rowCount(); row++) {
          scanned.add(batch.column(0).getLong(row));
          scanTimes.add(batch.column(1).getLong(row));
        }
      }
    }
  }

  private Void write() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement insert = connection.prepareStatement("INSERT INTO writes VALUES (?)")) {
      while (!stop.get()) {
        insert.setInt(1, acknowledged.get());
        assertThat(insert.executeUpdate()).isIn(1, Statement.SUCCESS_NO_INFO);
        acknowledged.incrementAndGet();
        progress.release();
      }
    }
    return null;
  }

  private Void read() throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      while (!stop.get()) {
        int before = acknowledged.get();
        assertThat(countWrites(connection)).isBetween(before, acknowledged.get() + 1);
      }
    }
    return null;
  }

  /** Also checks that no write is there twice. */
  private static int countWrites(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT count(*), count(DISTINCT n) FROM writes")) {
      assertThat(row.next()).isTrue();
      assertThat(row.getInt(1)).isEqualTo(row.getInt(2));
      return row.getInt(1);
    }
  }

  private void awaitWrites(Future<?> writer) throws Exception {
    progress.drainPermits();
    while (!progress.tryAcquire(WRITES_ON_EACH_SIDE, 1, TimeUnit.SECONDS)) {
      if (writer.isDone()) {
        writer.get();
      }
    }
  }
}
