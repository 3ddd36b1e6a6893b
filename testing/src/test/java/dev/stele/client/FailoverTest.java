package dev.stele.client;

import static dev.stele.client.Clients.assertFails;
import static dev.stele.client.Clients.lines;
import static dev.stele.client.Clients.readAll;
import static dev.stele.testing.SharedServer.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stele.api.error.ErrorCode;
import dev.stele.client.arrow.RowBatch;
import dev.stele.testing.Relay;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Relays to one server stand for the nodes of a cluster. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FailoverTest {
  private static final int ROWS = 100_000;

  /** Far more than the sockets and windows between a server and a reader hold. */
  private static final String WIDE = "SELECT n, repeat('x', 600) FROM numbers WHERE n % 7 != 0";

  private static SteleClient direct;

  private Relay first;
  private Relay second;

  @BeforeAll
  static void connect() {
    direct = Clients.inNewDatabase("failover");
    Clients.createNumbers(direct, "spread", ROWS);
    direct.execute("CREATE TABLE numbers (n BIGINT) DISTRIBUTED BY HASH(n) BUCKETS 1");
    direct.execute("INSERT INTO numbers SELECT n FROM spread WHERE n % 2 = 0");
    direct.execute("INSERT INTO numbers SELECT n FROM spread WHERE n % 2 = 1");
  }

  @AfterAll
  static void disconnect() {
    direct.close();
    assertThat(SERVER.warnings()).isEmpty();
  }

  @BeforeEach
  void openRelays() throws IOException {
    first = new Relay(SERVER.flightPort());
    second = new Relay(SERVER.flightPort());
  }

  @AfterEach
  void closeRelays() {
    first.close();
    second.close();
  }

  @Test
  void aSessionMovesWithItsDatabaseAndSettings() {
    try (SteleClient client = connectToBoth()) {
      client.execute("CREATE DATABASE failover_dropped");
      client.execute("SET enable_pruning = false");
      first.cut();
      assertThat(lines(client, "SELECT count(*), @@enable_pruning FROM numbers"))
          .containsExactly(ROWS + "|false");
      client.use("failover_dropped");
      client.execute("DROP DATABASE failover_dropped");
      second.reset();
      assertThat(client.database()).isEmpty();
      second.cut();
      assertFails(ErrorCode.UNAVAILABLE, client::databases);
    }
  }

  @Test
  void aSilentServerIsLeftButAQuietOneIsNot() {
    try (SteleClient patient =
            SteleClient.connect(
                second.address() + "," + SERVER.address() + "/failover", "root", "");
        Rows unread = patient.query(WIDE);
        SteleClient client = connectToBoth()) {
      assertThat(unread.next()).isNotNull();
      first.loseReplies();
      assertThat(lines(client, "SELECT count(*) FROM numbers")).containsExactly("" + ROWS);
      assertThat(first.lostBytes()).isPositive();
      // This result has been at a standstill for as long, and could not have been resumed.
      assertThat(readAll(unread)).isNotEmpty();
    }
  }

  @Test
  void aResultThatBreaksOffSaysSo() {
    try (SteleClient client = connectToBoth()) {
      Rows rows = client.query(WIDE);
      assertThat(rows.next()).isNotNull();
      first.cut();
      assertThat(assertFails(ErrorCode.UNAVAILABLE, () -> readAll(rows)))
          .hasMessageContaining("cannot be resumed");
      assertThat(lines(client, "SELECT 1")).containsExactly("1");
    }
  }

  @Test
  void aScanGoesOnAtTheNextLocationAndThenAtTheSessionsServer() {
    List<Long> read = new ArrayList<>();
    try (Rows rows = direct.read(throughBoth(WIDE))) {
      for (RowBatch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.rowCount(); row++) {
          read.add(batch.column(0).getLong(row));
        }
        first.cut();
        if (read.size() > ROWS / 2) {
          second.cut();
        }
      }
    }
    assertThat(read.stream().sorted().toList())
        .isEqualTo(LongStream.range(0, ROWS).filter(n -> n % 7 != 0).boxed().toList());
    assertThat(List.of(first.repliedBytes(), second.repliedBytes())).allMatch(n -> n > 1 << 20);
    assertThat(first.repliedBytes() + second.repliedBytes()).isLessThan(600L * read.size());
  }

  @Test
  void anEndpointThatIsNoTabletRestartsOnlyBeforeItsFirstRow() {
    first.cut();
    Rows rows = direct.read(throughBoth(WIDE + " ORDER BY n"));
    assertThat(rows.next()).isNotNull();
    second.cut();
    assertThat(assertFails(ErrorCode.UNAVAILABLE, () -> readAll(rows)))
        .hasMessageContaining("cannot be resumed");
  }

  private SteleClient connectToBoth() {
    return SteleClient.connect(first.address() + "," + second.address() + "/failover", "root", "");
  }

  private Endpoint throughBoth(String sql) {
    Endpoint only = direct.endpoints(sql, List.of()).get(0);
    return new Endpoint(only.columns(), only.ticket(), List.of(first.address(), second.address()));
  }
}
