package dev.stele.server.flight;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stele.engine.DataFolders;
import dev.stele.engine.Engine;
import dev.stele.engine.metadata.SnapshotLease;
import dev.stele.engine.session.Session;
import dev.stele.engine.statement.Result;
import dev.stele.engine.vector.Batch;
import dev.stele.engine.vector.BatchStream;
import dev.stele.server.LocalEngine;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeasedResultsTest {
  @TempDir static Path folder;
  private static Engine engine;
  private static Session session;

  private Instant now = Instant.EPOCH;
  private final LeasedResults results = withKey("the cluster's key");

  @BeforeAll
  static void open() {
    engine = LocalEngine.open(DataFolders.of(folder), "");
    session = engine.login("root", "");
    session.execute("CREATE DATABASE d");
    session.execute("CREATE TABLE d.t (n INT, s STRING) DISTRIBUTED BY HASH(n) BUCKETS 1");
    session.execute("INSERT INTO d.t VALUES (1, 'a b'), (2, NULL), (3, 'c')");
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @Test
  void anExpiredTicketIsAnError() {
    String ticket = ticket(results);
    pass(ClusterLeases.IDLE_TIME.plusSeconds(1));
    assertThatThrownBy(() -> read(ticket)).hasMessageContaining("expired");
    assertThatThrownBy(() -> results.renew(ticket, session.rights().badge()))
        .hasMessageContaining("expired");
  }

  @Test
  void aResultThatWasReadIsKeptOnlyForARetry() {
    String ticket = ticket(results);
    pass(ClusterLeases.IDLE_TIME);
    assertThat(read(ticket)).containsExactly("1");
    assertThat(read(ticket)).containsExactly("1");
    pass(ClusterLeases.RETRY_TIME.plusSeconds(1));
    assertThatThrownBy(() -> read(ticket)).hasMessageContaining("expired");
  }

  @Test
  void aRenewedLeaseLastsUntilItIsReleased() {
    String ticket = ticket(results);
    for (int i = 0; i < 3; i++) {
      results.renew(ticket, session.rights().badge());
      pass(ClusterLeases.IDLE_TIME);
      results.sweep();
      assertThat(read(ticket)).containsExactly("1");
    }
    results.release(ticket, session.rights().badge());
    assertThatThrownBy(() -> read(ticket)).hasMessageContaining("released");
    assertThatThrownBy(() -> results.renew(ticket, session.rights().badge()))
        .hasMessageContaining("released");
  }

  @Test
  void aTicketIsOnlyForItsUserAndItsCluster() {
    String anns = results.lease(session.plan("SELECT 1", List.of()), "ann", true).get(0).ticket();
    assertThatThrownBy(() -> read(anns)).hasMessageContaining("another user");
    assertThatThrownBy(() -> results.release(anns, session.rights().badge()))
        .hasMessageContaining("another user");
    String foreign = ticket(withKey("another key"));
    assertThatThrownBy(() -> read(foreign)).hasMessageContaining("not issued by this cluster");
  }

  @Test
  void aPackedQueryGivesTheSameRows() {
    for (String sql :
        List.of(
            "SELECT concat(now(6), user(), s) FROM d.t WHERE n IN (1, 3) ORDER BY n",
            "SELECT CASE WHEN s IS NULL THEN 1.5 ELSE n / 7 END FROM d.t ORDER BY n DESC LIMIT 2",
            "SELECT count(DISTINCT a.s) FROM d.t a LEFT JOIN d.t b ON a.n = b.n + 1",
            "SELECT s FROM d.t WHERE s LIKE 'a%' AND n NOT IN (SELECT 2 UNION ALL SELECT 3)")) {
      try (SnapshotLease lease = engine.metadata().lease();
          Result.QueryRows rows = session.plan(sql, List.of());
          Result.Rows again =
              session.plan(ScanTokens.unpack(ScanTokens.pack(rows.portable())), lease)) {
        assertThat(again.columns()).isEqualTo(rows.columns());
        assertThat(firstColumn(again)).as(sql).isNotEmpty().isEqualTo(firstColumn(rows));
      }
    }
  }

  private LeasedResults withKey(String key) {
    return new LeasedResults(
        engine.metadata(), engine.peers(), key.getBytes(StandardCharsets.UTF_8), () -> now);
  }

  private static String ticket(LeasedResults issuer) {
    return issuer
        .lease(session.plan("SELECT 1", List.of()), session.rights().badge(), true)
        .getFirst()
        .ticket();
  }

  private List<String> read(String ticket) {
    List<String> values = new ArrayList<>();
    results.read(ticket, session, rows -> values.addAll(firstColumn(rows)));
    return values;
  }

  private static List<String> firstColumn(Result.Rows rows) {
    List<String> values = new ArrayList<>();
    try (BatchStream batches = rows.open()) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        for (int row = 0; row < batch.size(); row++) {
          values.add(batch.column(0).literal(row, rows.columns().getFirst().type()).text());
        }
      }
    }
    return values;
  }

  private void pass(Duration time) {
    now = now.plus(time);
  }
}
